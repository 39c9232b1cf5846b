"""Write workspace_template/: python scripts/make_workspace_template.py"""

import io
import json
import shutil
import zipfile
from datetime import datetime
from pathlib import Path

from PIL import Image, ImageDraw

from fileagent.evals import samples
from fileagent.jobs.demo import MANIFEST

TEMPLATE = Path(__file__).parents[1] / "workspace_template"


def picture(kind: str, sky: str, ground: str, taken: datetime | None = None) -> bytes:
    image = Image.new("RGB", (96, 64), sky)
    draw = ImageDraw.Draw(image)
    draw.ellipse((66, 8, 82, 24), "gold")
    draw.polygon([(0, 64), (0, 48), (30, 26), (58, 50), (96, 42), (96, 64)], ground)
    exif = Image.Exif()
    if taken:
        exif[0x010F] = "Canon"
        exif.get_ifd(0x8769)[0x9003] = f"{taken:%Y:%m:%d %H:%M:%S}"
    buffer = io.BytesIO()
    image.save(buffer, kind, exif=exif)
    return buffer.getvalue()


def archive() -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        file.writestr(zipfile.ZipInfo("index.html"), "<h1>My old site</h1>\n")
    return buffer.getvalue()


def main() -> None:
    invoice = samples.pdf("Invoice\nFrom: Harbour Bikes\nRef: 1042\nOne service: 60.00")
    files = {  # each with its age in days
        "a.txt": (b"This is a.txt.\n", 1),
        "todo.txt": (b"Water the plants.\nBook the dentist.\n", 2),
        "trip_plan.md": (b"# Trip plan\nTrain to the coast, two nights in a hostel.\n", 20),
        "soup recipe.docx": (samples.docx("Lentil soup\nFry an onion, add lentils, simmer."), 200),
        "invoice.pdf": (invoice, 120),
        "invoice (1).pdf": (invoice, 119),
        "budget.csv": (b"month,rent,food\nMay,800,260\nJune,800,240\n", 45),
        "hills.jpg": (picture("JPEG", "skyblue", "seagreen", datetime(2023, 7, 9, 14, 5)), 400),
        "snow.jpg": (picture("JPEG", "steelblue", "white", datetime(2024, 1, 21, 9, 30)), 300),
        "Screenshot 2024-05-02.png": (picture("PNG", "lavender", "slategray"), 10),
        "song.mp3": (samples.mp3("The Samples", "Demo", "A Moment of Silence"), 90),
        "old-site.zip": (archive(), 700),
        "会议纪要.md": ("# 会议纪要\n下周一发布新版本。\n".encode(), 5),
    }
    shutil.rmtree(TEMPLATE, ignore_errors=True)
    (TEMPLATE / "inbox").mkdir(parents=True)
    (TEMPLATE / "archive").mkdir()
    (TEMPLATE / "archive" / ".gitkeep").touch()  # not copied: the manifest does not list it
    for name, (data, _) in files.items():
        (TEMPLATE / "inbox" / name).write_bytes(data)
    ages = {f"inbox/{name}": days for name, (_, days) in files.items()}
    manifest = json.dumps(
        {"folders": ["archive", "inbox"], "days_old": ages}, indent=2, ensure_ascii=False
    )
    (TEMPLATE / MANIFEST).write_text(manifest + "\n", "utf-8")


if __name__ == "__main__":
    main()
