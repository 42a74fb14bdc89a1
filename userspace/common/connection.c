// SPDX-License-Identifier: MIT
#include "common/connection.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <unistd.h>

#include "common/address.h"
#include "common/clock.h"
#include "common/error.h"
#include "common/frames.h"

#define READ_SIZE 16384
/* Most frames are short, and malloc() is fastest up to this size. */
#define FIRST_READ_SIZE 1024
/* So that one fast peer cannot hold the loop. */
#define READS_PER_TURN 64

struct connection {
	struct connection_options options;
	enum {
		DIALLING,
		SHAKING_HANDS,
		OPEN
	} state;
	bool dialled, paused, in_handler, freed;
	uint8_t pinned_key[KEY_SIZE];
	char *address;
	struct addrinfo *candidates, *next_candidate;
	int fd, dial_error;
	SSL *ssl;
	struct event *readable, *writable, *timer;
	struct frames in, out;
	enum connection_end end;
};

static void on_event(evutil_socket_t fd, short what, void *context);

static void detach(struct connection *connection)
{
	if (connection->fd < 0)
		return;
	event_free(connection->readable);
	event_free(connection->writable);
	close(connection->fd);
	connection->fd = -1;
}

static void attach(struct connection *connection, int fd)
{
	struct event_base *base = connection->options.base;
	int on = 1;

	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
	connection->fd = fd;
	connection->readable = event_new(base, fd, EV_READ | EV_PERSIST, on_event, connection);
	connection->writable = event_new(base, fd, EV_WRITE, on_event, connection);
}

static void start_tls(struct connection *connection)
{
	connection->ssl = SSL_new(connection->options.tls);
	crypto_must(connection->ssl && SSL_set_fd(connection->ssl, connection->fd));
	if (connection->dialled)
		SSL_set_connect_state(connection->ssl);
	else
		SSL_set_accept_state(connection->ssl);
	connection->state = SHAKING_HANDS;
	event_add(connection->readable, NULL);
}

/* 0 if the call only has to wait for the socket. */
static int check_tls(struct connection *connection, int status)
{
	int cause = SSL_get_error(connection->ssl, status);

	if (cause == SSL_ERROR_WANT_WRITE)
		event_add(connection->writable, NULL);
	if (cause == SSL_ERROR_WANT_WRITE || cause == SSL_ERROR_WANT_READ)
		return 0;

	const char *reason =
		cause == SSL_ERROR_SSL ? ERR_reason_error_string(ERR_peek_error()) : NULL;
	return reason ? fail("TLS: %s", reason) : fail("the connection was closed");
}

/* A name may have several addresses. Each is tried in turn. */
static int dial(struct connection *connection)
{
	socklen_t size = sizeof(connection->dial_error);

	if (connection->fd >= 0 &&
	    !getsockopt(connection->fd, SOL_SOCKET, SO_ERROR, &connection->dial_error, &size) &&
	    !connection->dial_error) {
		start_tls(connection);
		return 0;
	}
	if (!connection->candidates) {
		connection->candidates = address_resolve(connection->address);
		connection->next_candidate = connection->candidates;
		if (!connection->candidates)
			return -1;
	}
	for (struct addrinfo *target; (target = connection->next_candidate);) {
		int fd = socket(target->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

		connection->next_candidate = target->ai_next;
		if (fd >= 0 &&
		    (!connect(fd, target->ai_addr, target->ai_addrlen) || errno == EINPROGRESS)) {
			detach(connection);
			attach(connection, fd);
			return event_add(connection->writable, NULL);
		}
		connection->dial_error = errno;
		if (fd >= 0)
			close(fd);
	}
	return fail("%s", strerror(connection->dial_error));
}

static int shake_hands(struct connection *connection)
{
	int status = SSL_do_handshake(connection->ssl);
	uint8_t key[KEY_SIZE];
	const uint8_t *protocol;
	unsigned int protocol_size;

	if (status != 1)
		return check_tls(connection, status);
	if (connection->dialled && (!tls_peer_key(connection->ssl, key) ||
				    memcmp(key, connection->pinned_key, KEY_SIZE))) {
		connection->end = CONNECTION_IMPOSTOR;
		return fail("it does not hold the pinned key, so it may be an impostor");
	}
	SSL_get0_alpn_selected(connection->ssl, &protocol, &protocol_size);
	if (!protocol_size)
		return fail("the peer speaks another protocol");
	connection->state = OPEN;
	if (connection->options.handlers->ready)
		connection->options.handlers->ready(connection->options.context);
	return 0;
}

static int flush(struct connection *connection)
{
	for (span queued; (queued = frames_queued(&connection->out)).len;) {
		int written = SSL_write(connection->ssl, queued.data, queued.len);

		if (written <= 0)
			return check_tls(connection, written);
		connection->out.start += written;
	}
	frames_trim(&connection->out);
	return 0;
}

static int deliver(struct connection *connection)
{
	while (!connection->freed && !connection->paused) {
		span frame;
		int found = frames_pop(&connection->in, connection->options.frame_limit, &frame);

		if (found < 0)
			connection->end = CONNECTION_BAD_FRAME;
		if (found <= 0)
			return found;
		connection->options.handlers->frame(connection->options.context, frame);
	}
	return 0;
}

static int receive(struct connection *connection, bool readable)
{
	for (int reads = 0; !deliver(connection); reads++) {
		frames_trim(&connection->in);
		/* Between frames, the loop will say if there is more: that saves a system call. */
		if (connection->freed || connection->paused ||
		    !((readable && !reads) || SSL_has_pending(connection->ssl) ||
		      connection->in.end))
			return 0;
		if (reads == READS_PER_TURN) {
			event_add(connection->writable, NULL);
			return 0;
		}

		int size = reads ? READ_SIZE : FIRST_READ_SIZE;
		int got = SSL_read(connection->ssl, frames_room(&connection->in, size).data, size);
		if (got <= 0) {
			frames_trim(&connection->in);
			return check_tls(connection, got);
		}
		connection->in.end += got;
	}
	return -1;
}

static int advance(struct connection *connection, short what)
{
	const struct connection_options *options = &connection->options;

	/* Only now: most pauses end before the peer sends more, and then cost no system call. */
	if (connection->paused && what & EV_READ)
		event_del(connection->readable);
	if (ERR_peek_error())
		ERR_clear_error();
	if (connection->state == DIALLING && dial(connection))
		return -1;
	if (connection->state == SHAKING_HANDS && shake_hands(connection))
		return -1;
	if (connection->state != OPEN || connection->freed)
		return 0;
	if (receive(connection, what & EV_READ))
		return -1;
	if (connection->freed || !connection_backlog(connection))
		return 0;
	if (flush(connection))
		return -1;
	if (!connection_backlog(connection) && options->handlers->drained)
		options->handlers->drained(options->context);
	return 0;
}

static void on_event(evutil_socket_t fd, short what, void *context)
{
	struct connection *connection = context;
	bool expired = what & EV_TIMEOUT;

	connection->in_handler = true;
	if ((expired || advance(connection, what)) && !connection->freed) {
		char *reason = alloc_text("%s", expired ? "timed out" : error_text());

		connection->options.handlers->ended(connection->options.context, connection->end,
						    reason);
		free(reason);
	}
	connection->in_handler = false;
	if (connection->freed)
		connection_free(connection);
}

static struct connection *create(const struct connection_options *options)
{
	struct connection *connection = NEW(struct connection);

	connection->options = *options;
	connection->fd = -1;
	connection->timer = evtimer_new(options->base, on_event, connection);
	connection_set_timeout(connection, options->timeout_ms);
	return connection;
}

struct connection *connection_dial(const struct connection_options *options, const char *address,
				   const uint8_t *pinned_key)
{
	struct connection *connection = create(options);

	connection->dialled = true;
	connection->address = alloc_text("%s", address);
	memcpy(connection->pinned_key, pinned_key, KEY_SIZE);
	/* Even an instant failure is reported from the loop, which will meet it again. */
	if (dial(connection))
		event_active(connection->timer, EV_WRITE, 0);
	return connection;
}

struct connection *connection_accept(const struct connection_options *options, int fd)
{
	struct connection *connection = create(options);

	attach(connection, fd);
	start_tls(connection);
	return connection;
}

void connection_free(struct connection *connection)
{
	if (!connection)
		return;
	connection->freed = true;
	if (connection->in_handler)
		return;
	if (connection->state == OPEN)
		flush(connection);
	SSL_free(connection->ssl);
	detach(connection);
	event_free(connection->timer);
	if (connection->candidates)
		freeaddrinfo(connection->candidates);
	frames_release(&connection->in);
	frames_release(&connection->out);
	free(connection->address);
	free(connection);
}

static void wake(struct connection *connection)
{
	if (connection->state == OPEN)
		event_active(connection->writable, EV_WRITE, 0);
}

void connection_send(struct connection *connection, span frame)
{
	/* With a backlog, a flush is already due. */
	if (!connection_backlog(connection))
		wake(connection);
	frames_push(&connection->out, frame);
}

size_t connection_backlog(const struct connection *connection)
{
	return frames_queued(&connection->out).len;
}

uint64_t connection_traffic(const struct connection *connection)
{
	BIO *socket = connection && connection->ssl ? SSL_get_rbio(connection->ssl) : NULL;

	return socket ? BIO_number_read(socket) + BIO_number_written(socket) : 0;
}

void connection_pause(struct connection *connection, bool paused)
{
	bool resumed = connection->paused && !paused;

	connection->paused = paused;
	if (resumed) {
		event_add(connection->readable, NULL);
		wake(connection);
	}
}

void connection_set_frame_limit(struct connection *connection, size_t limit)
{
	connection->options.frame_limit = limit;
}

void connection_set_timeout(struct connection *connection, int timeout_ms)
{
	if (timeout_ms)
		evtimer_add(connection->timer, AFTER_MS(timeout_ms));
	else
		evtimer_del(connection->timer);
}

bool connection_peer_key(const struct connection *connection, uint8_t *key)
{
	return tls_peer_key(connection->ssl, key);
}

void connection_binding(const struct connection *connection, uint8_t *binding)
{
	static const char label[] = "EXPORTER-Channel-Binding";

	crypto_must(SSL_export_keying_material(connection->ssl, binding, HASH_SIZE, label,
					       strlen(label), NULL, 0, 0) == 1);
}

void connection_seal(struct connection *connection, span secret)
{
	uint8_t binding[HASH_SIZE];

	connection_binding(connection, binding);
	connection->in.aead = connection->out.aead = tls_aead(connection->ssl);
	frames_seal(connection->dialled ? &connection->out : &connection->in, secret, SPAN(binding),
		    "to server");
	frames_seal(connection->dialled ? &connection->in : &connection->out, secret, SPAN(binding),
		    "to client");
	WIPE(binding);
}
