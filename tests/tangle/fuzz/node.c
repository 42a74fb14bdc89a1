// SPDX-License-Identifier: MIT
/* Every message to a running node, from every kind of caller, and every answer to its clients. */
#include "tangle/node.h"

#include "common/directory.h"
#include "common/file.h"
#include "common/listener.h"
#include "common/text.h"
#include "fuzz/fuzz.h"
#include "fuzz/gossip.pb-c.h"
#include "fuzz/loopback.h"
#include "fuzz/mutator.h"
#include "fuzz/stand_ins.h"
#include "fuzz/tangle_clients.h"
#include "support/shell.h"
#include "tangle_client/record.h"

#define NODE_ADDRESS "node:1"
#define PEER_ADDRESS "peer:1"
#define MAX_STEPS 16
#define MAX_KNOWN 48
#define MAX_SECONDS 24
#define TICKS_PER_SECOND 20

enum actor {
	GUEST,
	OTHER_GUEST,
	THIRD_GUEST, /* one more than there is room for */
	MEMBER,
	DIALLED_MEMBER,
	OPERATOR,
	ACTORS
};

static struct caller {
	struct signer signer;
	struct connection *connection;
	Tangle__Message *last_heard;
} callers[ACTORS];

/* The genesis, the drafts and the node's own bundles. */
static struct known {
	struct tx_id id;
	span bytes;
} known[MAX_KNOWN];
static size_t known_count;

static struct event_base *base;
static struct node *node;
static struct signer bank;
static struct arena arena;

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned int seed)
{
	return mutate_message(&gossip__script__descriptor, data, size, most, seed);
}

/* The linker sends db_open_sqlite() here, so that each input has a new ledger. */
struct db *__real_db_open_sqlite(const char *path, unsigned int flags);
struct db *__wrap_db_open_sqlite(const char *path, unsigned int flags);
struct db *__wrap_db_open_sqlite(const char *path, unsigned int flags)
{
	return __real_db_open_sqlite(":memory:", flags & ~DB_CREATE);
}

static void learn(span bytes)
{
	struct bundle bundle;

	if (known_count == MAX_KNOWN ||
	    bundle_parse(&arena, &node->settings.genesis, bytes, &bundle))
		return;
	for (size_t i = 0; i < known_count; i++)
		if (tx_id_same_bundle(&known[i].id, &bundle.id))
			return;
	known[known_count++] = (struct known){ bundle.id, bytes };
}

static span id_of(uint32_t index)
{
	return SPAN(known[index % known_count].id);
}

static void on_frame(void *context, span frame)
{
	struct caller *caller = context;
	Tangle__Message *message = MESSAGE_UNPACK(&arena, tangle__message, frame);

	fuzz_require(message && message->body_case);
	caller->last_heard = message;
	if (message->body_case == TANGLE__MESSAGE__BODY_LOG)
		for (size_t i = 0; i < message->log->n_bundles; i++)
			learn(message->log->bundles[i]);
}

static void hang_up(struct caller *caller)
{
	connection_free(caller->connection);
	caller->connection = NULL;
}

static void on_ended(void *caller, enum connection_end end, const char *reason)
{
	fuzz_require(end == CONNECTION_LOST);
	hang_up(caller);
}

static struct connection_options options_of(struct caller *caller)
{
	static const struct connection_handlers handlers = { .frame = on_frame, .ended = on_ended };

	return (struct connection_options){ base, NULL, &handlers, caller, 1 << 20 };
}

static void on_call(void *context, int fd, span origin)
{
	struct connection_options options = options_of(context);

	hang_up(context);
	callers[DIALLED_MEMBER].connection = connection_accept(&options, fd);
}

static void tell(enum actor actor, span frame)
{
	struct caller *caller = &callers[actor];
	struct connection_options options = options_of(caller);

	if (!caller->connection) {
		memcpy(loopback_caller_key,
		       actor == OPERATOR ? node->identity.operator_key : caller->signer.public_key,
		       KEY_SIZE);
		caller->connection =
			connection_dial(&options, NODE_ADDRESS, node->identity.signer.public_key);
	}
	connection_send(caller->connection, frame);
}

/* The operator's drafts have the node's own key, as its earlier life would. */
static void sign_draft(const Gossip__Draft *draft)
{
	Tangle__Transaction transaction = TANGLE__TRANSACTION__INIT, *transactions = &transaction;
	Tangle__Ballot ballot = TANGLE__BALLOT__INIT, *ballots = &ballot;
	Tangle__Bundle body = TANGLE__BUNDLE__INIT;
	enum actor issuer = draft->issuer % ACTORS;
	struct bundle bundle;

	transaction.payload = draft->payload;
	transaction.parents = arena_span(&arena, draft->n_parents * sizeof(struct tx_id));
	for (size_t i = 0; i < draft->n_parents; i++)
		memcpy(transaction.parents.data + i * sizeof(struct tx_id),
		       id_of(draft->parents[i]).data, sizeof(struct tx_id));
	ballot.rival = id_of(draft->ballot);
	ballot.weight = 1;
	body.number = draft->number;
	body.transactions = &transactions;
	body.n_transactions = 1;
	body.mentions = draft->mention ? id_of(draft->mention) : NO_SPAN;
	body.ballots = &ballots;
	body.n_ballots = !!draft->ballot;
	bundle_sign(&arena, &node->settings.genesis,
		    issuer == OPERATOR ? &node->identity.signer : &callers[issuer].signer, &body,
		    &bundle);
	learn(message_pack(&arena, bundle.sealed));
}

static void enclose(Tangle__Message *message, const uint32_t *indexes, size_t count)
{
	switch (message->body_case) {
	case TANGLE__MESSAGE__BODY_LOG:
	case TANGLE__MESSAGE__BODY_FOUND:
	case TANGLE__MESSAGE__BODY_SUBMIT:
		/* The three are one member of the union. */
		message->log->bundles = ARENA_NEW(&arena, span, count);
		message->log->n_bundles = count;
		for (size_t i = 0; i < count; i++)
			message->log->bundles[i] = known[indexes[i] % known_count].bytes;
		break;
	case TANGLE__MESSAGE__BODY_FOLLOW:
		message->follow->id = id_of(*indexes);
		break;
	case TANGLE__MESSAGE__BODY_SNAPSHOT:
		message->snapshot->floors = id_of(*indexes);
		break;
	case TANGLE__MESSAGE__BODY_WANT:
	case TANGLE__MESSAGE__BODY_ASK_ENTRY:
		message->want = id_of(*indexes);
		break;
	default:
		break;
	}
}

static void pass_a_second(void)
{
	node->ticks += TICKS_PER_SECOND - 1 - node->ticks % TICKS_PER_SECOND;
	for (int i = 0; i < node->peer_count; i++)
		node->peers[i].next_dial_ms = 0;
	memcpy(loopback_caller_key, node->identity.signer.public_key, KEY_SIZE);
	event_get_callback(node->tick)(-1, EV_TIMEOUT, node);
	loopback_settle(base);
}

static void play(const Gossip__Step *step, uint32_t *seconds_left)
{
	enum actor actor = step->actor % ACTORS;

	for (size_t i = 0; i < step->n_drafts && i < MAX_KNOWN && known_count < MAX_KNOWN; i++)
		sign_draft(step->drafts[i]);
	if (step->message && step->n_enclosed)
		enclose(step->message, step->enclosed, step->n_enclosed);
	if (step->message || step->garbage.len)
		tell(actor, step->message ? message_pack(&arena, step->message) : step->garbage);
	if (step->hang_up)
		hang_up(&callers[actor]);
	if (!step->overlap)
		loopback_settle(base);
	for (uint32_t i = 0; i < step->seconds && *seconds_left; i++, --*seconds_left)
		pass_a_second();
	if (step->n_answers)
		tangle_clients_run(base, step->client, step->lines, step->answers, step->n_answers);
}

static void start(void)
{
	stand_ins_rewind(1);
	node = node_open(base, "node", NULL);
	fuzz_require(node);
	/* Its clock follows the script. */
	event_del(node->tick);
	known[0].id = node->settings.genesis.id;
	known_count = 1;
}

static Tangle__Message *ask(enum actor actor, const Tangle__Message *request)
{
	callers[actor].last_heard = NULL;
	tell(actor, message_pack(&arena, request));
	while (!callers[actor].last_heard && callers[actor].connection)
		fuzz_require(!event_base_loop(base, EVLOOP_ONCE));
	return callers[actor].last_heard;
}

/* Whatever was said, no transaction has failed, and a new caller gets true figures. */
static void stop(void)
{
	for (struct caller *caller = callers; caller < callers + ACTORS; caller++)
		hang_up(caller);
	loopback_settle(base);

	const Tangle__Message *answer = ask(OPERATOR, TANGLE_MESSAGE(ASK_STATUS, ask_status, true));
	fuzz_require(!node->failed_ms);
	fuzz_require(answer && answer->body_case == TANGLE__MESSAGE__BODY_STATUS);
	fuzz_require(node->ledger->store.now.transactions ==
		     db_scalar(node->ledger->store.db, "SELECT SUM(count) FROM bundles"));
	hang_up(&callers[OPERATOR]);
	node_close(node);
	arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const Gossip__Script *script = MESSAGE_UNPACK(&arena, gossip__script, SPAN_AT(data, size));
	uint32_t seconds_left = MAX_SECONDS;

	start();
	for (size_t i = 0; script && i < script->n_steps && i < MAX_STEPS; i++)
		play(script->steps[i], &seconds_left);
	stop();
	return 0;
}

static const char *key_of(const struct signer *signer)
{
	return text_hex(&test_arena, SPAN(signer->public_key));
}

static void set_the_stage(void)
{
	scratch_enter();
	atexit(scratch_leave);
	base = __real_event_base_new();
	signer_init(&bank, (uint8_t[KEY_SIZE]){ ACTORS });
	for (int i = 0; i < ACTORS; i++)
		signer_init(&callers[i].signer, (uint8_t[KEY_SIZE]){ i });
	fuzz_require(!identity_create("node", "stand-in", NODE_ADDRESS));
	start();
	run_ok("printf '%%s\\n' 'keep = 6' 'peer = " PEER_ADDRESS " %s' [limits] 'guests = 2'"
	       " [network] 'work = 0' 'bank = %s' 'member = %s %s' 'member = %s' >>node/" TANGLE_SETTINGS_FILE,
	       key_of(&callers[DIALLED_MEMBER].signer), key_of(&bank),
	       key_of(&callers[MEMBER].signer), key_of(&callers[DIALLED_MEMBER].signer),
	       key_of(&node->identity.signer));
	stop();
	listener_open(base, PEER_ADDRESS, on_call, &callers[DIALLED_MEMBER]);
}

#define NEW_OF(type, name, ...) \
	(&(type){ PROTOBUF_C_MESSAGE_INIT(&name##__descriptor), __VA_ARGS__ })
#define LIST(field, type, ...) \
	.field = (type[]){ __VA_ARGS__ }, .n_##field = COUNT_OF(((type[]){ __VA_ARGS__ }))
#define DRAFT(who, n, parent, ...)                                                    \
	NEW_OF(Gossip__Draft, gossip__draft, who, n, LIST(parents, uint32_t, parent), \
	       .payload = SPAN_TEXT("p"), __VA_ARGS__)
#define STEP(who, ...) NEW_OF(Gossip__Step, gossip__step, who, __VA_ARGS__)
#define SAY(who, CASE, field, value, ...) \
	STEP(who, .message = TANGLE_MESSAGE(CASE, field, value), __VA_ARGS__)
#define DRAFTS(...) LIST(drafts, Gossip__Draft *, __VA_ARGS__)
#define ENCLOSED(...) LIST(enclosed, uint32_t, __VA_ARGS__)
#define SEED(...)                                                                  \
	fuzz_seed(message_pack(&test_arena, NEW_OF(Gossip__Script, gossip__script, \
						   LIST(steps, Gossip__Step *, __VA_ARGS__))))

static void seed_gossip(Tangle__Hello *hello, Tangle__Payloads *post, span record)
{
	Tangle__Cursor *cursor = NEW_OF(Tangle__Cursor, tangle__cursor, 1, hello->genesis);
	Tangle__Bundles *bundles = NEW_OF(Tangle__Bundles, tangle__bundles, .cursor = cursor);
	Tangle__Snapshot *page =
		NEW_OF(Tangle__Snapshot, tangle__snapshot, LIST(records, span, record));
	Gossip__Step *greeting = SAY(MEMBER, HELLO, hello, hello);
	Gossip__Step *following = SAY(MEMBER, FOLLOW, follow, cursor, ENCLOSED(1));
	Gossip__Step *chain = STEP(GUEST, DRAFTS(DRAFT(GUEST, 1, 0), DRAFT(MEMBER, 1, 1)));

	SEED(SAY(DIALLED_MEMBER, HELLO, hello, hello, .seconds = 1),
	     SAY(DIALLED_MEMBER, PING, ping, 1), SAY(DIALLED_MEMBER, PONG, pong, 1),
	     SAY(DIALLED_MEMBER, REFUSAL, refusal, "no", .seconds = 1));
	SEED(greeting, following, chain,
	     SAY(MEMBER, LOG, log, bundles, ENCLOSED(1, 2), .seconds = 3),
	     SAY(MEMBER, WANT, want, NO_SPAN, ENCLOSED(1)));
	SEED(greeting, chain, SAY(MEMBER, LOG, log, bundles, ENCLOSED(2), .seconds = 3),
	     SAY(MEMBER, FOUND, found, bundles, ENCLOSED(1)));
	SEED(greeting, chain, SAY(MEMBER, SNAPSHOT, snapshot, page, ENCLOSED(1)), following,
	     SAY(GUEST, SUBMIT, submit, bundles, ENCLOSED(2, 1)));
	SEED(STEP(GUEST, DRAFTS(DRAFT(GUEST, 1, 0), DRAFT(GUEST, 1, 0, .mention = 1),
				DRAFT(MEMBER, 1, 1, .ballot = 1), DRAFT(GUEST, 1, 3))),
	     SAY(GUEST, SUBMIT, submit, bundles, ENCLOSED(1, 2, 3, 4), .seconds = 4),
	     SAY(OTHER_GUEST, ASK_ENTRY, ask_entry, NO_SPAN, ENCLOSED(2)),
	     SAY(THIRD_GUEST, ASK_TIPS, ask_tips, true));
	SEED(greeting, following, SAY(OPERATOR, POST, post, post),
	     SAY(MEMBER, LOG, log, bundles, DRAFTS(DRAFT(MEMBER, 1, 1)), ENCLOSED(2), .seconds = 2),
	     SAY(OPERATOR, POST, post, post, .hang_up = true), SAY(GUEST, HELLO, hello, hello),
	     SAY(GUEST, FOLLOW, follow, cursor));
	SEED(SAY(GUEST, RECORD, record, record), STEP(GUEST, .garbage = SPAN_TEXT("?")));
}

/* Seeds the request, and the true answer as one to the client. */
static Tangle__Message *seed_exchange(enum tangle_client_kind client, Tangle__Message *earlier,
				      Tangle__Message *request)
{
	Tangle__Message *answer = message_copy(&test_arena, ask(OPERATOR, request));
	Tangle__Message *answers[] = { earlier, answer, TANGLE_MESSAGE(RECORDS, records, NULL) };
	Gossip__Step *step = STEP(0, .answers = answers + !earlier, .n_answers = 3 - !earlier);

	answers[2]->records = MESSAGE_NEW(&test_arena, tangle__payloads);
	SEED(SAY(OPERATOR, ASK_STATUS, ask_status, true), STEP(OPERATOR, .message = request));
	for (step->client = client; step->client < 2 * CLIENT_KINDS; step->client += CLIENT_KINDS) {
		/* A lone node confirms nothing, so post's wait fails. */
		fuzz_require(tangle_clients_run(base, step->client, step->lines, step->answers,
						step->n_answers) ==
			     (client == CLIENT_POST && earlier));
		SEED(step);
	}
	return answer;
}

static span make_record(void)
{
	Tangle__Claim claim = TANGLE__CLAIM__INIT;

	claim.directory =
		directory_sign(&test_arena, &bank, MESSAGE_NEW(&test_arena, wire__directory));
	claim.totals = MESSAGE_NEW(&test_arena, tangle__totals);
	return record_sign(&test_arena, &bank, &claim);
}

void fuzz_make_seeds(void)
{
	span word = SPAN_TEXT("word"), words[] = { word, word, word, word, word, word, word };
	Tangle__Payloads post = TANGLE__PAYLOADS__INIT;
	Tangle__Message *status, *receipt, *policy;

	set_the_stage();
	start();
	loopback_settle(base);

	Tangle__Hello *hello = message_copy(&test_arena, callers[DIALLED_MEMBER].last_heard->hello);
	span record = make_record();
	ask(DIALLED_MEMBER, TANGLE_MESSAGE(HELLO, hello, hello));
	post.payloads = words;
	post.n_payloads = 1;
	receipt = message_copy(&test_arena, ask(OPERATOR, TANGLE_MESSAGE(POST, post, &post)));
	seed_exchange(CLIENT_PUBLISHER, NULL, TANGLE_MESSAGE(RECORD, record, record));
	status = seed_exchange(CLIENT_STATUS, NULL, TANGLE_MESSAGE(ASK_STATUS, ask_status, true));
	seed_exchange(CLIENT_INVITE, NULL, TANGLE_MESSAGE(ASK_STATUS, ask_status, true));
	seed_exchange(CLIENT_POST, receipt,
		      TANGLE_MESSAGE(ASK_ENTRY, ask_entry, receipt->receipt->ids));
	seed_exchange(CLIENT_GET, NULL,
		      TANGLE_MESSAGE(ASK_ENTRY, ask_entry, receipt->receipt->ids));
	seed_exchange(CLIENT_GRAPH, NULL, TANGLE_MESSAGE(ASK_RECENT, ask_recent, 9));
	seed_exchange(CLIENT_DOT, NULL, TANGLE_MESSAGE(ASK_RECENT, ask_recent, 3));
	seed_exchange(CLIENT_AUDIT, status,
		      TANGLE_MESSAGE(ASK_RECORDS, ask_records,
				     MESSAGE_NEW(&test_arena, tangle__record_cursor)));
	policy = seed_exchange(CLIENT_POLICY, NULL, TANGLE_MESSAGE(ASK_POLICY, ask_policy, true));
	stop();
	SEED(SAY(OPERATOR, LOAD_POLICY, load_policy, policy->policy));
	SEED(STEP(0, .client = CLIENT_POLICY,
		  LIST(answers, Tangle__Message *,
		       TANGLE_MESSAGE(POLICY, policy, SPAN_TEXT("\033[2J\n")))));
	SEED(STEP(0, .client = CLIENT_LINES, .lines = SPAN_TEXT("\xef\xbb\xbfword\r\n\n"),
		  LIST(answers, Tangle__Message *, receipt)),
	     STEP(0, .client = CLIENT_POST, LIST(answers, Tangle__Message *, receipt)));
	for (uint32_t client = 0; client < CLIENT_KINDS; client++)
		SEED(STEP(0, .client = client, .lines = word,
			  LIST(answers, Tangle__Message *,
			       TANGLE_MESSAGE(REFUSAL, refusal, "\033[2J"))));
	post.n_payloads = COUNT_OF(words);
	seed_gossip(hello, &post, record);
}
