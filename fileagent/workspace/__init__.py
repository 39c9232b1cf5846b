"""The jail, the staged view of the folder, and the plan. It reads the disk and never writes."""
