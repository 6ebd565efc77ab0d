"""The HTTP API and the writing pad: a thin layer over `Gallery`. It needs the extra `serve`."""
