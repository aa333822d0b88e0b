"""The football example on two real servers: each scores once, and both announce both goals."""


def run(lab):
    daemon = lab.daemon()
    home, away = servers = [
        lab.server(config={"3dandreas": {"daemon": daemon.address, "space": "pitch", "name": name}},
                   defines={"HEADING": heading}).start()
        for name, heading in (("home", 270), ("away", 90))]
    home.console("kickoff")
    away.wait_for("The match is on.")
    for shooter, score in ((away, "home 0, visitors 1"), (home, "home 1, visitors 1")):
        shooter.console("shoot")
        for server in servers:
            server.wait_for(f"Goal! {score}")
    for server in servers:
        server.console("finish")
        server.finish()
