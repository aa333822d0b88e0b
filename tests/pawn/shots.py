"""Shots in the past and at objects, and a daemon that is killed."""

import os
import signal


def run(lab):
    server = lab.server().start()
    server.wait_for("kill the daemon")
    os.kill(server.private_daemon(), signal.SIGKILL)
    server.finish()
