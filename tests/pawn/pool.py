def run(lab):
    server = lab.server()
    server.start().finish()
    assert server.log().count("Pool: ") == 2 and "Pool: 0 potted, and the cue ball." in server.log()
