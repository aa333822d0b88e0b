"""One real server floods a shared space with statics, and the other loses no query and no event."""


def run(lab):
    daemon = lab.daemon()
    maker, asker = (
        lab.server(config={"3dandreas": {"daemon": daemon.address, "space": "yard", "name": name,
                                         "timeout": 2000}},
                   defines={"MAKER": int(name == "maker")})
        for name in ("maker", "asker"))
    maker.start().wait_for("made them in")
    asker.start().finish()
    maker.finish()
    assert "events" not in daemon.log(), daemon.log()
