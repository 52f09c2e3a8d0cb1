/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/triggers/content-pattern.h"

#include "base/error.h"
#include "bus/triggers/pattern-words.h"

#define WHEN "when"

typedef struct {
	const Protocol *protocol;
	const PatternWord *settings, *when, *end;
} Outline;

static const Protocol *protocol_of(const char *text)
{
	g_autofree char *id = g_strndup(text, strcspn(text, " \t\r\n:"));

	return protocol_named(id);
}

bool content_pattern_claims(const char *text)
{
	/* A pulse has a relation, and its channel may be called anything. */
	return g_regex_match_simple("\\s" WHEN "(\\s|$)", text, G_REGEX_CASELESS, 0) ||
	       (!strpbrk(text, "<>") &&
	        (protocol_of(text) || !g_ascii_strncasecmp(text, WHEN " ", sizeof(WHEN))));
}

static bool is_bare(const PatternWord *word, const char *key)
{
	return !word->value && !g_ascii_strcasecmp(word->key, key);
}

static bool refuse_protocol(const char *word, GError **error)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (const Protocol *const *protocol = protocols; *protocol; protocol++)
		g_string_append_printf(list, "%s%s", list->len ? ", " : "", (*protocol)->id);
	return fail(error, ERROR_ARGUMENT, "%s is none of the protocols %s", excerpt_of(word).text,
	            list->str);
}

static bool find_outline(Outline *outline, const GArray *words, GError **error)
{
	const PatternWord *first = (const PatternWord *)words->data;

	outline->protocol = words->len && !first->value ? protocol_named(first->key) : NULL;
	if (!outline->protocol) {
		refuse_protocol(words->len ? first->key : "", error);
		return false;
	}
	outline->settings = outline->when = first + 1;
	outline->end = first + words->len;
	while (outline->when < outline->end && !is_bare(outline->when, WHEN))
		outline->when++;
	return outline->end - outline->when > 1 ||
	       fail(error, ERROR_ARGUMENT,
	            "it needs '" WHEN "' and a condition, and blanks where -P has colons");
}

static bool read_settings(ProtocolSettings *settings, const Outline *outline, GError **error)
{
	for (const PatternWord *word = outline->settings; word < outline->when; word++) {
		g_autofree char *setting = g_strjoin("=", word->key, word->value, NULL);

		if (!protocol_settings_read(settings, setting, error))
			return false;
	}
	return true;
}

static bool names_channels(const ProtocolSettings *settings)
{
	for (size_t i = 0; i < MAX_PROTOCOL_INPUTS; i++)
		if (settings->channel_names[i])
			return true;
	return false;
}

static bool is_same_bus(const ProtocolSettings *own, const ProtocolSettings *decoder)
{
	for (size_t i = 0; i < MAX_PROTOCOL_INPUTS; i++)
		if (own->channel_names[i] &&
		    g_ascii_strcasecmp(own->channel_names[i],
		                       decoder->channel_names[i] ? decoder->channel_names[i] : ""))
			return false;
	return true;
}

/* Gives `settings` those of the one decoder that has the channels which the pattern names. */
static bool inherit(ProtocolSettings *settings, const ProtocolSettings *own,
                    const char *const *decoders, GError **error)
{
	const Protocol *protocol = own->protocol;
	size_t fitting = 0;

	for (; decoders && *decoders; decoders++) {
		g_auto(GStrv) words = g_strsplit(*decoders, ":", 0);
		g_auto(ProtocolSettings) decoder = { 0 };

		if (protocol_named(words[0]) != protocol)
			continue;
		protocol_settings_init(&decoder, protocol);
		if (!protocol_settings_read_all(&decoder, words + 1, error))
			return false;
		if (is_same_bus(own, &decoder) && !fitting++)
			protocol_settings_read_all(settings, words + 1, NULL);
	}
	/* Each line of a stream is a bus of its own, and naming one leaves the other out. */
	if (protocol->is_stream && names_channels(own))
		protocol_settings_clear(settings);
	if (fitting > 1)
		return fail(error, ERROR_ARGUMENT,
		            "it fits more than one -P %s, so it must name its channels",
		            protocol->id);
	return fitting || names_channels(own) ||
	       fail(error, ERROR_ARGUMENT,
	            "it needs %s=CHANNEL, as there is no -P %s to take that from",
	            protocol->inputs[0].id, protocol->id);
}

static bool is_hex_group(const PatternWord *word)
{
	return !word->value &&
	       g_regex_match_simple("^(0x)?[0-9a-f?]+$", word->key, G_REGEX_CASELESS, 0);
}

static bool takes_hex(const PatternWord *word)
{
	g_autofree char *key = g_ascii_strdown(word->key, -1);

	return word->value && g_strv_contains(words_field_names, key);
}

/* Bytes may be pasted from a row, with its blanks. */
static bool read_conditions(Conditions *conditions, const Outline *outline, GError **error)
{
	for (const PatternWord *word = outline->when + 1, *next; word < outline->end; word = next) {
		g_autoptr(GString) value = word->value ? g_string_new(word->value) : NULL;

		for (next = word + 1; next < outline->end && takes_hex(word) && is_hex_group(next);
		     next++) {
			if (is_bare(next, number_field_names[NUMBER_FD]) &&
			    conditions->protocol->number_fields & BIT(NUMBER_FD))
				return fail(error, ERROR_ARGUMENT,
				            "'fd' may be a byte or a condition; put the bytes in "
				            "quotes, or write fd=true");
			g_string_append_printf(value, " %s", next->key);
		}
		if (!conditions_add(conditions, word->key, value ? value->str : NULL, error))
			return false;
		if (next + 1 < outline->end && is_bare(next, "and"))
			next++;
	}
	return conditions_check(conditions, error);
}

static bool read_pattern(ContentPattern *pattern, const char *text, bool is_final,
                         const char *const *decoders, GError **error)
{
	g_autoptr(GArray) words = pattern_words_split(text, error);
	g_auto(ProtocolSettings) own = { 0 };
	Outline outline;

	if (!words || !find_outline(&outline, words, error))
		return false;
	protocol_settings_init(&own, outline.protocol);
	protocol_settings_init(&pattern->settings, outline.protocol);
	if (!read_settings(&own, &outline, error) ||
	    (is_final && !inherit(&pattern->settings, &own, decoders, error)))
		return false;
	read_settings(&pattern->settings, &outline, NULL);
	pattern->conditions.protocol = outline.protocol;
	pattern->conditions.word_bits =
		is_final ? protocol_settings_word_bits(&pattern->settings) : 0;
	return read_conditions(&pattern->conditions, &outline, error);
}

static bool refuse(const char *text, const GError *fault, GError **error)
{
	const Protocol *protocol = protocol_of(text);

	return fail(error, ERROR_ARGUMENT, "in the trigger pattern %s, %s; write it as in \"%s\"",
	            excerpt_of(text).text, fault->message,
	            (protocol ? protocol : protocols[0])->trigger_example);
}

bool content_pattern_check(const char *text, GError **error)
{
	g_auto(ContentPattern) pattern = { 0 };
	g_autoptr(GError) fault = NULL;

	return read_pattern(&pattern, text, false, NULL, &fault) || refuse(text, fault, error);
}

bool content_pattern_read(ContentPattern *pattern, const char *text, const char *const *decoders,
                          GError **error)
{
	g_autoptr(GError) fault = NULL;

	return read_pattern(pattern, text, true, decoders, &fault) || refuse(text, fault, error);
}

void content_pattern_clear(ContentPattern *pattern)
{
	protocol_settings_clear(&pattern->settings);
}
