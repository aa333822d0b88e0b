// The socket to the daemon, with the bytes on their way in and out. It moves messages and reads none.
#pragma once

#include "protocol/codec.h"
#include "protocol/socket.h"

// False if no later try can work.
bool wire_start(const char *address, struct error *error);
void wire_stop(void);

// Starts or carries on connecting.
enum socket_status wire_connect(double now, struct error *error);
void wire_close(void);

// Append whole messages to it.
byte_buffer *wire_output(void);
size_t wire_unsent(void);

// Sends what the socket takes. SOCKET_OK if that was anything.
enum socket_status wire_send(struct error *error);

// Reads once into the decoder. `more` says whether another read is likely to find bytes.
enum socket_status wire_receive(bool *more, struct error *error);
struct decoder *wire_decoder(void);

// The descriptor that the daemon passed on this connection, or -1.
int wire_passed_descriptor(void);

// Until there is something to read, or room for what is unsent.
void wire_wait(double deadline);
