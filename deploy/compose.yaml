# One daemon beside two open.mp servers. docs/server/deploying.md says what goes into ./map and ./servers.

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-server: &server
  <<: *confined
  build: {context: .., dockerfile: deploy/Containerfile, target: server}
  # The server can hang at shutdown when its standard input is closed.
  stdin_open: true
  depends_on:
    daemon: {condition: service_healthy}

services:
  daemon:
    <<: *confined
    build: {context: .., dockerfile: deploy/Containerfile, target: daemon}
    command: ["--database", "/map/world.db"]
    read_only: true
    network_mode: none
    volumes:
      - socket:/run/a3d
      - cache:/var/cache/a3d
      - ./map:/map:ro
    # Also in the Containerfile, but an image in the OCI format keeps no health check.
    healthcheck:
      test: ["CMD", "/usr/bin/a3dctl", "status"]
      interval: 10s
      timeout: 5s
      start_period: 60s

  server-1:
    <<: *server
    ports: ["7777:7777/udp"]
    volumes:
      - socket:/run/a3d
      - ./servers/1:/server

  server-2:
    <<: *server
    ports: ["7778:7778/udp"]
    volumes:
      - socket:/run/a3d
      - ./servers/2:/server

volumes:
  socket:
  cache:
