// SPDX-License-Identifier: MIT
#include "wallet/paying.h"

#include "common/armor.h"
#include "wallet/funding.h"
#include "wallet/history.h"
#include "wallet/policy.h"
#include "wallet/request.h"

#define REDELIVERIES_AT_ONCE 64

struct paying {
	const Wallet__PaymentRequest *request;
	struct link *payee;
	struct funding funding;
	struct entry *entry;
};

int64_t paying_find(struct job *job, const Wallet__PaymentRequest *request)
{
	return db_scalar(job->db, "SELECT number FROM history WHERE request = ?1 AND kind = ?2",
			 DB_BLOB(request_fingerprint(&job->scratch, request)),
			 DB_INT(ENTRY_PAYMENT));
}

static int dial(struct job *job, struct paying *paying)
{
	const Wallet__PaymentRequest *request = paying->request;

	paying->payee = link_new(&(struct link_options){ job->wallet->base, "the payee",
							 request->address, request->link_key });
	return paying->payee && job_own_link(job, paying->payee) ? 0 : -1;
}

static void on_inquiry(struct job *job, const Wire__Reply *reply, void *context)
{
	/* Another job may have paid this request while the answer was on its way. */
	if (reply->code && !paying_find(job, ((struct paying *)context)->request))
		job_fail(job, "%s. Nothing was paid%s", reply->reason,
			 code_is_temporary(reply->code) ?
				 "; try again, or hand the payment over with -o FILE or --qr" :
				 "");
}

static int inquire(struct job *job, void *context)
{
	struct paying *paying = context;
	Wire__Inquiry inquiry = WIRE__INQUIRY__INIT;

	if (job->command->by_hand)
		return 0;
	if (!*paying->request->address)
		return fail(
			"this payee has no address; hand the payment over with -o FILE or --qr");
	if (dial(job, paying))
		return -1;
	inquiry.request_id = paying->request->id;
	inquiry.amount = paying->request->amount;
	if (!paying_find(job, paying->request))
		job_ask(job, paying->payee, REQUEST(INQUIRY, inquiry, &inquiry),
			WIRE__REPLY__BODY_INQUIRY, job->wallet->settings.payee_timeout_ms,
			on_inquiry, paying);
	return 0;
}

static int spend(struct job *job, struct paying *paying)
{
	const Wallet__PaymentRequest *request = paying->request;
	const struct selection *selection = &paying->funding.selection;
	Wallet__Transfer *transfer = MESSAGE_NEW(&job->arena, wallet__transfer);
	Wallet__Note *note = MESSAGE_NEW(&job->arena, wallet__note);
	span hash = arena_span(&job->arena, HASH_SIZE);

	transfer->request = (Wallet__PaymentRequest *)request;
	transfer->payment = holdings_spend(job, selection, request->amount, request->id,
					   request->payee_key, hash.data);
	/* Sealing it now finds a bad key while the tokens can still stay. */
	if (!transfer->payment ||
	    !cash_seal_payment(&job->scratch, &job->wallet->keys, transfer->payment))
		return fail("%s. Nothing was paid", error_text());
	note->name = request->name;
	note->memo = request->memo;
	paying->entry = ARENA_NEW(&job->arena, struct entry, 1);
	*paying->entry = (struct entry){
		.kind = ENTRY_PAYMENT,
		.state = job->command->by_hand ? ENTRY_UNCLAIMED : ENTRY_SENDING,
		.amount = request->amount,
		.locked = selection->locked,
		.request = request_fingerprint(&job->arena, request),
		.hash = hash,
		.note = note,
		.transfer = transfer,
	};
	history_add(job, paying->entry);
	if (selection->locked)
		return 0;
	db_run(job->db, "UPDATE wallet SET typical_price = ?1",
	       DB_INT(policy_note_payment(db_scalar(job->db, "SELECT typical_price FROM wallet"),
					  request->amount)));
	job->wallet->payments_made++;
	return 0;
}

/* Looks each time it runs: another job may have paid this request while this one got its funds. */
static int journal(struct job *job, void *context)
{
	struct paying *paying = context;
	int64_t earlier = paying_find(job, paying->request);

	json_set_flag(job->result, "repeat", earlier);
	if (!earlier) {
		int covered = funding_cover(job, &paying->funding);

		return covered ? covered : spend(job, paying);
	}
	job_yield_funding(job);
	paying->entry = history_load(job, &job->arena, earlier);
	if (!paying->entry)
		return -1;
	if (paying->entry->state == ENTRY_CANCELLING || paying->entry->state == ENTRY_CANCELLED)
		return fail(
			"this request's payment was cancelled; ask the payee for a new request");
	return 0;
}

static bool is_accepted(const struct entry *entry, const Wire__PaymentResult *result)
{
	return result->outcome == WIRE__PAYMENT_RESULT__OUTCOME__CREDITED ||
	       result->outcome == WIRE__PAYMENT_RESULT__OUTCOME__ALREADY_CREDITED ||
	       (result->outcome == WIRE__PAYMENT_RESULT__OUTCOME__HELD && entry->locked);
}

static void on_delivery(struct job *job, const Wire__Reply *reply, void *context)
{
	const struct entry *entry = ((struct paying *)context)->entry;
	long long number = entry->number;

	if (code_is_temporary(reply->code) || reply->code == WIRE__CODE__LOGIN_FAILED) {
		job_fail(
			job,
			"the outcome of payment %lld is unknown (%s); 'pufcash sync' will settle it",
			number, reply->reason);
	} else if (!reply->code && is_accepted(entry, reply->delivery)) {
		history_move(job->db, number, ENTRY_SENDING, ENTRY_REFUSED, ENTRY_DONE);
	} else if (!reply->code &&
		   reply->delivery->outcome == WIRE__PAYMENT_RESULT__OUTCOME__HELD) {
		history_move(job->db, number, ENTRY_SENDING, ENTRY_REFUSED, ENTRY_UNCLAIMED);
	} else {
		history_move(job->db, number, ENTRY_SENDING, ENTRY_REFUSED, ENTRY_REFUSED);
		job_fail(job, "the payee refused payment %lld (%.200s). Its tokens have left; %s",
			 number, reply->code ? reply->reason : reply->delivery->reason,
			 entry->locked ? "pay the same request again to repeat it" :
					 "'pufcash cancel' takes them back if they are unclaimed");
	}
}

static int deliver(struct job *job, void *context)
{
	struct paying *paying = context;

	if (!paying->payee || paying->entry->state == ENTRY_DONE)
		return 0;

	Wire__Delivery *delivery = cash_seal_payment(&job->scratch, &job->wallet->keys,
						     paying->entry->transfer->payment);
	if (!delivery)
		return -1;
	job_ask(job, paying->payee, REQUEST(DELIVERY, delivery, delivery),
		WIRE__REPLY__BODY_DELIVERY, job->wallet->settings.payee_timeout_ms, on_delivery,
		paying);
	return 0;
}

static int report(struct job *job, void *context)
{
	const struct entry *entry =
		history_load(job, &job->scratch, ((struct paying *)context)->entry->number);

	if (!entry)
		return -1;
	history_describe(job->result, entry);
	if (!job->command->by_hand)
		return 0;

	const Wire__Delivery *delivery =
		cash_seal_payment(&job->scratch, &job->wallet->keys, entry->transfer->payment);
	if (!delivery)
		return -1;
	json_set_text(
		job->result, "payment",
		armor_encode(&job->scratch, PAYMENT_KIND, message_pack(&job->scratch, delivery)));
	return 0;
}

int paying_pay(struct job *job, void *context)
{
	JOB_STAGES(stages, inquire, journal, deliver, report);
	const Wallet__PaymentRequest *request = job->command->request;
	struct paying *paying = ARENA_NEW(&job->arena, struct paying, 1);

	if (request_check(request))
		return -1;
	if (memcmp(request->bank.data, job->wallet->invitation->bank_key.data, BANK_PREFIX_SIZE))
		return fail("the payee uses another bank. Nothing was paid");
	paying->request = request;
	paying->funding.price = request->amount;
	paying->funding.selection = (struct selection){ request->offline || job->command->offline,
							request->ttps, request->n_ttps };
	job_call(job, stages, paying);
	return 0;
}

int paying_redeliver(struct job *job, void *context)
{
	struct db_rows *rows = db_query(
		job->db, "SELECT number FROM history WHERE state = ?1 ORDER BY random() LIMIT ?2",
		DB_INT(ENTRY_SENDING), DB_INT(REDELIVERIES_AT_ONCE));

	while (db_next(rows)) {
		struct paying *paying = ARENA_NEW(&job->scratch, struct paying, 1);

		paying->entry = history_load(job, &job->scratch, db_int(rows, 0));
		if (!paying->entry)
			return -1;
		paying->request = paying->entry->transfer->request;
		if (dial(job, paying) || deliver(job, paying))
			return -1;
	}
	return 0;
}
