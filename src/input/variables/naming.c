/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/variables/naming.h"

#include <inttypes.h>

#include "base/error.h"
#include "input/numbers/sigrok-unit.h"

enum { MAX_NAME_BYTES = 128 << 20, REAL_DIGITS = 6 };

typedef struct {
	const Hierarchy *hierarchy;
	ChannelPlan *plan;
	GStringChunk *texts;
	GHashTable *channels, *groups; /* the names that are taken */
	GHashTable *repeats;           /* full path -> how often it has come again */
	GString *stem, *scratch;
	uint32_t outer_scope; /* the innermost one that the stem leaves out */
	size_t bytes;
} Namer;

/* The picks of one variable. */
typedef struct {
	const Variable *variable;
	const Signal *signal;
	const Pick *picks;
	size_t pick_count;
} Naming;

static void insert_scope(GString *path, size_t at, const char *name)
{
	if (!*name)
		return;
	g_string_insert_c(path, (gssize)at, '.');
	g_string_insert(path, (gssize)at, name);
}

void append_scopes(const Hierarchy *hierarchy, uint32_t scope, GString *path)
{
	for (size_t at = path->len; scope; scope = hierarchy_scope(hierarchy, scope)->parent)
		insert_scope(path, at, hierarchy_scope(hierarchy, scope)->name);
}

static const char *bit_name(Namer *namer, const Naming *naming, size_t bit)
{
	char index[G_ASCII_DTOSTR_BUF_SIZE];

	if (!naming->signal->numbering.step)
		return namer->stem->str;
	g_snprintf(index, sizeof(index), "[%" PRId64 "]",
	           bit_index(naming->signal->numbering, bit));
	return g_string_append(g_string_assign(namer->scratch, namer->stem->str), index)->str;
}

static bool stem_is_free(Namer *namer, const Naming *naming)
{
	if (naming->signal->numbering.step &&
	    g_hash_table_contains(namer->groups, namer->stem->str))
		return false;
	for (const Pick *pick = naming->picks; pick < naming->picks + naming->pick_count; pick++)
		for (size_t bit = pick->first_bit; bit < pick->first_bit + pick->width; bit++)
			if (g_hash_table_contains(namer->channels, bit_name(namer, naming, bit)))
				return false;
	return true;
}

static void number_repeat(Namer *namer, const Naming *naming)
{
	char *path = g_string_chunk_insert_const(namer->texts, namer->stem->str);
	guint repeats = GPOINTER_TO_UINT(g_hash_table_lookup(namer->repeats, path));

	do
		g_string_printf(namer->stem, "%s#%u", path, 1 + ++repeats);
	while (!stem_is_free(namer, naming));
	g_hash_table_insert(namer->repeats, path, GUINT_TO_POINTER(repeats));
}

static void choose_stem(Namer *namer, const Naming *naming, bool full_names)
{
	const Variable *variable = naming->variable;
	/* An analog integer keeps its range, as in sigrok. */
	size_t size = naming->signal->is_analog ? strlen(variable->name) : variable->stem_size;

	g_string_append_len(g_string_truncate(namer->stem, 0), variable->name, (gssize)size);
	namer->outer_scope = variable->name_is_final ? 0 : variable->scope;
	if (variable->name_is_final)
		return;
	for (uint32_t scope = variable->scope; scope;
	     scope = hierarchy_scope(namer->hierarchy, scope)->parent) {
		const char *name = hierarchy_scope(namer->hierarchy, scope)->name;

		if (!full_names && stem_is_free(namer, naming))
			return;
		/* sigrok's own files wrap their channels in this scope. */
		if (!full_names || !g_str_equal(name, "libsigrok"))
			insert_scope(namer->stem, 0, name);
		namer->outer_scope = hierarchy_scope(namer->hierarchy, scope)->parent;
		namer->bytes += namer->stem->len / 8;
		if (namer->bytes > MAX_NAME_BYTES)
			return;
	}
	if (!stem_is_free(namer, naming))
		number_repeat(namer, naming);
}

static void add_channels(Namer *namer, const Naming *naming)
{
	AnalogMeaning meaning = { SR_MQ_COUNT, SR_UNIT_UNITLESS, 0,
		                  naming->variable->kind == VARIABLE_REAL ? REAL_DIGITS : 0 };
	size_t count = 0;

	if (naming->variable->unit)
		sigrok_unit_read(naming->variable->unit, &meaning);
	for (const Pick *pick = naming->picks; pick < naming->picks + naming->pick_count; pick++) {
		for (size_t bit = pick->first_bit; bit < pick->first_bit + pick->width;
		     bit++, count++) {
			const char *name = bit_name(namer, naming, bit);
			const char *kept =
				naming->signal->is_analog
					? channel_plan_add_analog(namer->plan, name, meaning)
					: channel_plan_add_logic(namer->plan, name);

			channel_origins_add(namer->plan->origins,
			                    (ChannelOrigin){ kept, namer->outer_scope,
			                                     (uint64_t)naming->variable->code *
			                                                     MAX_VARIABLE_WIDTH +
			                                             bit });
			/* The plan's copy differs from the name only if that was not UTF-8. */
			g_hash_table_add(namer->channels,
			                 g_str_equal(kept, name)
			                         ? (char *)kept
			                         : g_string_chunk_insert(namer->texts, name));
		}
	}
	if (naming->signal->numbering.step) {
		channel_plan_add_group(namer->plan, namer->stem->str, count);
		g_hash_table_add(namer->groups,
		                 g_string_chunk_insert(namer->texts, namer->stem->str));
	}
}

static bool name_all(Namer *namer, const Signal *signals, const GArray *picks, bool full_names)
{
	for (guint at = 0; at < picks->len;) {
		const Pick *first = &g_array_index(picks, Pick, at);
		Naming naming = { &g_array_index(namer->hierarchy->variables, Variable,
			                         first->signal),
			          &signals[first->signal], first, 0 };
		size_t channels = 0;

		for (; at < picks->len && first[naming.pick_count].signal == first->signal; at++)
			channels += first[naming.pick_count++].width;
		if (namer->bytes + channels * naming.variable->stem_size > MAX_NAME_BYTES)
			return false;
		choose_stem(namer, &naming, full_names);
		namer->bytes += channels * namer->stem->len;
		if (namer->bytes > MAX_NAME_BYTES)
			return false;
		add_channels(namer, &naming);
	}
	return true;
}

bool name_channels(const Hierarchy *hierarchy, const Signal *signals, const GArray *picks,
                   bool full_names, ChannelPlan *plan, GError **error)
{
	g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
	g_autoptr(GHashTable) channels = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) repeats = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) stem = g_string_new(NULL);
	g_autoptr(GString) scratch = g_string_new(NULL);
	Namer namer = { hierarchy, plan, texts, channels, groups, repeats, stem, scratch, 0, 0 };

	plan->origins = channel_origins_new();
	for (guint i = 1; i < hierarchy->scopes->len; i++)
		channel_origins_add_scope(plan->origins,
		                          (OriginScope){ hierarchy_scope(hierarchy, i)->name,
		                                         hierarchy_scope(hierarchy, i)->parent });
	return name_all(&namer, signals, picks, full_names) ||
	       fail(error, ERROR_DATA,
	            "the channels' names go past the limit of %d MiB; choose some with signals=",
	            MAX_NAME_BYTES >> 20);
}
