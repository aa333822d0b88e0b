"""Thousands of things at one spot."""


def run(lab):
    # A busy machine must not pass for a daemon that hangs.
    lab.server(config={"3dandreas": {"timeout": 20000}}).start().finish()
