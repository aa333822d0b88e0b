"""The daemon is killed while a loaded chain swings and an NPC carries things."""


def run(lab):
    daemon = lab.daemon()
    server = lab.server(config={"a3d": {"daemon": daemon.address, "show_to_npcs": True}}).start()
    server.wait_for("in full swing")
    daemon.kill()
    server.wait_for("connection lost")
    daemon.start()
    server.finish()
