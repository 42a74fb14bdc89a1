// SPDX-License-Identifier: MIT
/*
 * A real connection, on real TLS, against a peer that follows the input; and the metrics endpoint
 * and its client. The first byte sets the scene.
 */
#include <errno.h>
#include <openssl/err.h>
#include <signal.h>
#include <unistd.h>

#include "common/connection.h"
#include "common/error.h"
#include "common/frames.h"
#include "common/listener.h"
#include "common/metrics.h"
#include "fuzz/fuzz.h"
#include "fuzz/local_sockets.h"

#define PROTOCOL "fuzz/1"
#define ADDRESS "127.0.0.1:1"
#define SECRET SPAN_TEXT("secret")
#define FRAME_LIMIT 300000
#define MAX_MOVES 24
#define QUIET_PASSES 3

enum scene {
	WE_DIAL = 1,
	MUTUAL = 2,
	WRONG_KEY = 4, /* or, from a caller, none */
	NO_PROTOCOL = 8,
	OTHER_CIPHER = 16,
	NO_HANDSHAKE = 32, /* the rest of the input is all that the peer sends */
	UNHEALTHY = 64,
	HTTP = 128,
};

/* Each is followed by a number. */
enum move {
	FRAME, /* of a size that grows with the number */
	PLAINTEXT, /* so many bytes of the input, inside TLS */
	CIPHERTEXT, /* the same, straight onto the socket */
	RUN, /* with an odd number, the peer reads nothing meanwhile */
	PAUSE,
	PAUSE_AT_NEXT_FRAME,
	FREE_AT_NEXT_FRAME,
	SEAL,
	LIMIT,
	NEW_KEYS,
	HANG_UP,
	MOVES
};

static struct event_base *base;
static struct signer our_key, peers_key;
static SSL_CTX *our_tls[2], *peers_tls, *keyless_tls, *nameless_tls;

/* Our end echoes each frame. */
static struct talk {
	struct connection *connection;
	size_t limit;
	bool ready, paused, pause_next, free_next, moved;
	bool disturbed; /* so that the connection may be lost */

	int fd;
	SSL *peer;
	struct frames unsent, expected, heard;
	struct frames echoed; /* never sealed */
	size_t unheard_before_seal;
	uint8_t binding[HASH_SIZE];
} talk;

static void hang_up(void)
{
	connection_free(talk.connection);
	talk.connection = NULL;
}

static void set_paused(bool paused)
{
	connection_pause(talk.connection, talk.paused = paused);
}

static void on_ready(void *context)
{
	talk.ready = true;
}

static void on_frame(void *context, span frame)
{
	span sent;

	fuzz_require(talk.ready && talk.connection && !talk.paused && frame.len <= talk.limit);
	fuzz_require(frames_pop(&talk.expected, talk.limit, &sent) > 0 && span_equal(frame, sent));
	connection_send(talk.connection, frame);
	frames_push(&talk.echoed, frame);
	talk.unheard_before_seal += !talk.unsent.sealed;
	talk.moved = true;
	if (talk.pause_next)
		set_paused(true);
	talk.pause_next = false;
	if (talk.free_next)
		hang_up();
}

static void on_ended(void *context, enum connection_end end, const char *reason)
{
	span frame;

	fuzz_require(talk.connection && *reason);
	fuzz_require(end == CONNECTION_BAD_FRAME ?
			     frames_pop(&talk.expected, talk.limit, &frame) < 0 :
			     talk.disturbed);
	hang_up();
}

static const struct connection_handlers handlers = { on_ready, on_frame, NULL, on_ended };

static void on_call(void *options, int fd, span origin)
{
	talk.connection = connection_accept(options, fd);
}

static void read_echoes(void)
{
	span frame, echoed;

	for (int got;
	     (got = SSL_read(talk.peer, frames_room(&talk.heard, 16384).data, 16384)) > 0;) {
		talk.heard.end += got;
		talk.moved = true;
	}
	for (;;) {
		if (talk.unsent.sealed && !talk.heard.sealed && !talk.unheard_before_seal)
			frames_seal(&talk.heard, SECRET, SPAN(talk.binding),
				    SSL_is_server(talk.peer) ? "to server" : "to client");

		int found = frames_pop(&talk.heard, FRAME_LIMIT, &frame);
		if (!found)
			return;
		fuzz_require(found > 0 && frames_pop(&talk.echoed, FRAME_LIMIT, &echoed) > 0 &&
			     span_equal(frame, echoed));
		talk.unheard_before_seal -= !talk.heard.sealed;
	}
}

static void write_unsent(void)
{
	span queued = frames_queued(&talk.unsent);
	int written = queued.len ? SSL_write(talk.peer, queued.data, queued.len) : 0;

	talk.unsent.start += written > 0 ? written : 0;
	talk.moved |= written > 0;
}

static void run(bool peer_reads)
{
	for (int quiet = 0; quiet < QUIET_PASSES; quiet = talk.moved ? 0 : quiet + 1) {
		uint64_t traffic = connection_traffic(talk.connection);

		talk.moved = false;
		if (talk.peer)
			write_unsent();
		event_base_loop(base, EVLOOP_NONBLOCK | EVLOOP_ONCE);
		if (talk.peer && peer_reads)
			read_echoes();
		talk.moved |= traffic != connection_traffic(talk.connection);
	}
	ERR_clear_error();
}

static void append(struct frames *frames, span bytes)
{
	if (bytes.len)
		memcpy(frames_room(frames, bytes.len).data, bytes.data, bytes.len);
	frames->end += bytes.len;
}

static void say_frame(uint8_t number)
{
	size_t before = frames_queued(&talk.unsent).len, size = (number % 16U) << number / 16;
	uint8_t *bytes = alloc_resize(NULL, size + 1, 1);

	frames_push(&talk.unsent, SPAN_AT(memset(bytes, number, size), size));
	free(bytes);

	size = frames_queued(&talk.unsent).len - before;
	append(&talk.expected, SPAN_AT(talk.unsent.bytes + talk.unsent.end - size, size));
}

static void seal_both_ends(void)
{
	const char *direction = SSL_is_server(talk.peer) ? "to client" : "to server";

	connection_seal(talk.connection, SECRET);
	connection_binding(talk.connection, talk.binding);
	talk.unsent.aead = talk.expected.aead = talk.heard.aead = tls_aead(talk.peer);
	frames_seal(&talk.unsent, SECRET, SPAN(talk.binding), direction);
	frames_seal(&talk.expected, SECRET, SPAN(talk.binding), direction);
}

static span take(span *input, size_t size)
{
	span taken = SPAN_AT(input->data, size < input->len ? size : input->len);

	*input = SPAN_AT(input->data + taken.len, input->len - taken.len);
	return taken;
}

static void make_move(enum move move, uint8_t number, span *input)
{
	span bytes = take(input, move == PLAINTEXT || move == CIPHERTEXT ? number : 0);

	if (move == FRAME)
		say_frame(number);
	if (move == PLAINTEXT) {
		append(&talk.unsent, bytes);
		append(&talk.expected, bytes);
	}
	if (move == CIPHERTEXT)
		talk.disturbed |= write(talk.fd, bytes.data, bytes.len) > 0;
	if (move == RUN)
		run(number % 2 == 0);
	if (move == PAUSE)
		set_paused(number % 2);
	talk.pause_next |= move == PAUSE_AT_NEXT_FRAME;
	talk.free_next |= move == FREE_AT_NEXT_FRAME;
	if (move == SEAL && !talk.unsent.sealed)
		seal_both_ends();
	if (move == LIMIT)
		connection_set_frame_limit(talk.connection, talk.limit = number);
	if (move == NEW_KEYS)
		SSL_key_update(talk.peer, number % 2);
	if (move == HANG_UP && number % 2)
		SSL_shutdown(talk.peer);
	else if (move == HANG_UP)
		shutdown(talk.fd, SHUT_WR);
	/* OpenSSL 3.0 may fail if it is asked for new keys in mid-write. Our own ends never ask. */
	talk.disturbed |= move == HANG_UP || (move == NEW_KEYS && number % 2);
}

static void shake_hands(enum scene scene)
{
	bool shows_key = scene & WE_DIAL || !(scene & WRONG_KEY);
	bool doomed = scene & NO_PROTOCOL || (scene & WRONG_KEY && scene & (WE_DIAL | MUTUAL));
	uint8_t key[KEY_SIZE];

	talk.disturbed = doomed;
	talk.peer = SSL_new(scene & NO_PROTOCOL ? nameless_tls :
			    shows_key		? peers_tls :
						  keyless_tls);
	fuzz_require(talk.peer && SSL_set_fd(talk.peer, talk.fd));
	(scene & WE_DIAL ? SSL_set_accept_state : SSL_set_connect_state)(talk.peer);
	if (scene & OTHER_CIPHER)
		SSL_set_ciphersuites(talk.peer, "TLS_CHACHA20_POLY1305_SHA256");
	run(true);
	fuzz_require(talk.ready == !doomed && !talk.connection == doomed);
	if (talk.ready && scene & (WE_DIAL | MUTUAL))
		fuzz_require(connection_peer_key(talk.connection, key) &&
			     span_equal(SPAN(key), SPAN(peers_key.public_key)));
}

static void converse(span input)
{
	span frame;

	for (int moves = 0; talk.connection && input.len >= 2 && moves < MAX_MOVES; moves++) {
		const uint8_t *pair = take(&input, 2).data;

		make_move(pair[0] % MOVES, pair[1], &input);
	}
	talk.pause_next = false;
	if (talk.connection)
		set_paused(false);
	run(true);
	/* Nothing is left waiting in any buffer, in either direction. */
	if (talk.connection && !talk.disturbed)
		fuzz_require(frames_pop(&talk.expected, talk.limit, &frame) <= 0 &&
			     !frames_queued(&talk.echoed).len);
}

static void open_talk(enum scene scene)
{
	struct connection_options options = { base, our_tls[!!(scene & MUTUAL)], &handlers, NULL,
					      FRAME_LIMIT };

	talk = (struct talk){ .limit = FRAME_LIMIT };
	if (scene & WE_DIAL) {
		talk.connection = connection_dial(
			&options, ADDRESS, (scene & WRONG_KEY ? &our_key : &peers_key)->public_key);
		talk.fd = local_sockets_answer();
	} else {
		struct listener *listener = listener_open(base, ADDRESS, on_call, &options);

		talk.fd = local_sockets_call();
		event_base_loop(base, EVLOOP_ONCE);
		listener_close(listener);
	}
}

static void close_talk(void)
{
	hang_up();
	SSL_free(talk.peer);
	close(talk.fd);
	frames_release(&talk.unsent);
	frames_release(&talk.expected);
	frames_release(&talk.heard);
	frames_release(&talk.echoed);
}

static void send_all(int fd, span bytes)
{
	fuzz_require(write(fd, bytes.data, bytes.len) == (ssize_t)bytes.len);
	shutdown(fd, SHUT_WR);
}

static void use_connection(enum scene scene, span input)
{
	open_talk(scene);
	if (scene & NO_HANDSHAKE) {
		talk.disturbed = true;
		send_all(talk.fd, input);
		run(false);
		fuzz_require(!talk.ready && !talk.connection);
	} else {
		shake_hands(scene);
		converse(input);
	}
	close_talk();
}

static const char *find_trouble(void *trouble)
{
	return trouble;
}

static void report(void *context, struct metrics_page *page)
{
	metrics_add_coarse(page, "inputs_total", "Inputs.", 1);
}

/* Reads until the server hangs up, and returns the start of what it said. */
static const char *ask_over_http(span request)
{
	static char answer[1024], rest[4096];
	int fd = local_sockets_call();
	size_t size = 0;

	send_all(fd, request);
	for (ssize_t got = -1, passes = 0; got && (got > 0 || !passes || errno == EAGAIN);
	     passes++) {
		bool full = size == sizeof(answer) - 1;

		fuzz_require(passes < 100000);
		event_base_loop(base, EVLOOP_NONBLOCK | EVLOOP_ONCE);
		got = full ? read(fd, rest, sizeof(rest)) :
			     read(fd, answer + size, sizeof(answer) - 1 - size);
		size += !full && got > 0 ? got : 0;
	}
	close(fd);
	answer[size] = '\0';
	return answer;
}

static void serve_metrics(enum scene scene, span input)
{
	struct metrics_options options = { "fuzz",	 NULL,	 ADDRESS,
					   find_trouble, report, scene & UNHEALTHY ? "ill" : NULL };
	struct metrics *metrics = metrics_open(base, &options);

	ask_over_http(input);
	fuzz_require(strstr(ask_over_http(SPAN_TEXT("GET /metrics HTTP/1.0\r\n\r\n")),
			    "pufcash_fuzz_inputs_total 0\n"));
	metrics_close(metrics);
}

static void check_health(span input)
{
	local_sockets_prepare(input);
	fuzz_require(metrics_check_health(ADDRESS) || memmem(input.data, input.len, "HTTP/", 5));
	close(local_sockets_answer());
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (!size)
		return 0;

	span input = SPAN_AT(data + 1, size - 1);
	if (!(data[0] & HTTP))
		use_connection(data[0], input);
	else if (data[0] & WE_DIAL)
		check_health(input);
	else
		serve_metrics(data[0], input);
	return 0;
}

/* Seeds what our end says first when it dials, and then what it answers to that. */
static void seed_hellos(void)
{
	uint8_t hello[4096];
	ssize_t size = 0;

	for (int answering = 0; answering < 2; answering++) {
		open_talk(answering ? MUTUAL : WE_DIAL);
		fuzz_require(write(talk.fd, hello, size) == size);
		run(false);
		size = read(talk.fd, hello, sizeof(hello));
		fuzz_require(size > 0);
		close_talk();
		fuzz_seed_after(NO_HANDSHAKE | (answering ? WE_DIAL : 0), SPAN_AT(hello, size));
	}
}

#define SEED(scene, ...) fuzz_seed_after(scene, SPAN(((uint8_t[]){ __VA_ARGS__ })))

void fuzz_make_seeds(void)
{
	signal(SIGPIPE, SIG_IGN);
	base = event_base_new();
	signer_init(&our_key, (uint8_t[KEY_SIZE]){ 1 });
	signer_init(&peers_key, (uint8_t[KEY_SIZE]){ 2 });
	for (int i = 0; i < 2; i++)
		our_tls[i] = tls_context_new(PROTOCOL, &our_key, i);
	keyless_tls = tls_context_new(PROTOCOL, NULL, false);
	peers_tls = tls_context_new(PROTOCOL, &peers_key, false);
	nameless_tls = tls_context_new(PROTOCOL, &peers_key, false);
	SSL_CTX_set_alpn_select_cb(nameless_tls, NULL, NULL);
	SSL_CTX_set_alpn_protos(nameless_tls, NULL, 0);
	seed_hellos();
	for (int scene = 0; scene < OTHER_CIPHER; scene++)
		SEED(scene, FRAME, 3, RUN, 0, SEAL, 0, FRAME, 0x45);
	SEED(OTHER_CIPHER, SEAL, 0, FRAME, 0, NEW_KEYS, 0, FRAME, 1, PLAINTEXT, 4, 0, 0, 0, 1);
	SEED(WE_DIAL, FRAME, 0xe9, FRAME, 0xe9, FRAME, 0xe9, RUN, 1, PAUSE, 1, FRAME, 9, RUN, 0);
	SEED(0, PAUSE_AT_NEXT_FRAME, 0, FRAME, 1, FRAME, 2, RUN, 0, FREE_AT_NEXT_FRAME, 0);
	SEED(0, PLAINTEXT, 3, 0, 0, 0, RUN, 0, PLAINTEXT, 3, 2, 'h', 'i', RUN, 0, HANG_UP, 1);
	SEED(0, LIMIT, 4, FRAME, 4, FRAME, 5);
	SEED(0, FRAME, 1, RUN, 0, CIPHERTEXT, 7, 23, 3, 3, 0, 2, 0, 0);
	fuzz_seed_after(HTTP,
			SPAN_TEXT("GET /metrics?a=%41 HTTP/1.1\r\nHost: a\r\n\r\n"
				  "GET http://[::1]:1/x HTTP/1.1\r\nConnection: close\r\n\r\n"));
	fuzz_seed_after(HTTP | UNHEALTHY, SPAN_TEXT("GET /health HTTP/1.0\r\n\r\n"));
	fuzz_seed_after(HTTP, SPAN_TEXT("GET /health HTTP/1.1\r\nExpect: 100-continue\r\n"
					"Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n"));
	fuzz_seed_after(HTTP | WE_DIAL,
			SPAN_TEXT("HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\nhealthy\n"));
	fuzz_seed_after(HTTP | WE_DIAL, SPAN_TEXT("HTTP/1.1 503 No\r\nTransfer-Encoding: chunked"
						  "\r\n\r\n4\r\nill\n\r\n0\r\n\r\n"));
}
