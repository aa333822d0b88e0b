"""Objects, actors and NPCs follow their bodies, with the bridge and without; and the two lines of the log."""


def run(lab):
    servers = [lab.server(defines={"BRIDGE": bridge}).start() for bridge in (1, 0)]
    for server in servers:
        server.finish()
        assert server.log().count("there is no streamer object 4321") == 1
        assert server.log().count("A3D_AttachDynamicObject") == 1

    bare = lab.server("gamemodes/no_streamer.pwn").start()
    bare.finish()
    assert bare.log().count("the streamer plugin is not loaded") == 1
    assert bare.log().count("A3D_AttachDynamicObject") == 1
