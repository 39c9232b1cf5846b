"""Chat models, each behind BaseChatModel. Import one through `choose.load_model`."""
