/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/conditions.h"

#include "base/choice.h"
#include "base/error.h"

enum { GREATEST_SHORT_ID = 0x7ff };

static const uint32_t greatest_numbers[FIRST_FLAG_FIELD] = {
	[NUMBER_ADDRESS] = 0x7f, [NUMBER_ID] = 0x1fffffff, [NUMBER_LENGTH] = 8
};

/* The names whose bits are in the mask. The list ends with NULL, and does not own them. */
static GPtrArray *names_in(const char *const *names, unsigned mask)
{
	GPtrArray *list = g_ptr_array_new();

	for (unsigned i = 0; names[i]; i++)
		if (mask & BIT(i))
			g_ptr_array_add(list, (char *)names[i]);
	g_ptr_array_add(list, NULL);
	return list;
}

static int place_in(const char *const *names, unsigned mask, const char *name)
{
	for (int i = 0; names[i]; i++)
		if (mask & BIT(i) && !g_ascii_strcasecmp(names[i], name))
			return i;
	return -1;
}

static bool add_type(Conditions *conditions, const char *value, GError **error)
{
	int type = choice_find(conditions->protocol->types, value, error);

	if (type < 0)
		return false;
	if (conditions->type)
		return fail(error, ERROR_ARGUMENT, "a transaction has only one");
	conditions->type = conditions->protocol->types[type];
	return true;
}

static bool add_fault(Conditions *conditions, const char *value, GError **error)
{
	g_autoptr(GPtrArray) names = names_in(fault_names, conditions->protocol->faults);
	int fault = choice_find((const char *const *)names->pdata, value, error);

	if (fault < 0)
		return false;
	conditions->faults |= BIT(place_in(fault_names, ~0U, names->pdata[fault]));
	return true;
}

static bool read_number(NumberField field, const char *value, guint64 *number, GError **error)
{
	if (field >= FIRST_FLAG_FIELD) {
		int answer =
			choice_find((const char *const[]){ "false", "true", NULL }, value, error);

		*number = answer > 0;
		return answer >= 0;
	}

	bool is_hex = !g_ascii_strncasecmp(value, "0x", 2);

	if (!g_ascii_string_to_unsigned(is_hex ? value + 2 : value, is_hex ? 16 : 10, 0,
	                                G_MAXUINT64, number, NULL))
		return fail(error, ERROR_ARGUMENT, "%s is no number in decimal, or in hex after 0x",
		            excerpt_of(value).text);
	return *number <= greatest_numbers[field] ||
	       fail(error, ERROR_ARGUMENT, "%s is more than 0x%X%s", excerpt_of(value).text,
	            greatest_numbers[field],
	            field == NUMBER_ADDRESS ? " (leave the direction bit out)" : "");
}

static bool add_number(Conditions *conditions, NumberField field, const char *value, GError **error)
{
	guint64 number;

	if (!read_number(field, value, &number, error))
		return false;
	if (conditions->number_fields & BIT(field))
		return fail(error, ERROR_ARGUMENT, "a transaction has only one");
	conditions->number_fields |= BIT(field);
	conditions->numbers[field] = (uint32_t)number;
	return true;
}

static bool add_needle(Conditions *conditions, unsigned fields, bool is_text, const char *value,
                       GError **error)
{
	Needle needle = { .fields = fields };
	size_t bits = conditions->word_bits;

	if (conditions->needle_count == MAX_NEEDLES)
		return fail(error, ERROR_ARGUMENT, "there may be %d conditions on data at most",
		            MAX_NEEDLES);
	if (is_text && bits && bits != 7 && bits != 8)
		return fail(error, ERROR_ARGUMENT, "words of %zu bits are no text", bits);
	if (!(is_text ? needle_read_text(&needle, value, error)
	              : needle_read_hex(&needle, value, bits, error))) {
		g_prefix_error(error, "%s ", excerpt_of(value).text);
		return false;
	}
	if (bits && !needle_fits_words(&needle, bits))
		return fail(error, ERROR_ARGUMENT, "%s does not fit into words of %zu bits",
		            excerpt_of(value).text, bits);
	conditions->needles[conditions->needle_count++] = needle;
	return true;
}

static bool refuse_key(const Protocol *protocol, const char *key, bool is_bare, GError **error)
{
	g_autoptr(GPtrArray) numbers = names_in(number_field_names, protocol->number_fields);
	g_autoptr(GPtrArray) words = names_in(words_field_names, protocol->words_fields);
	g_autofree char *number_list = g_strjoinv(", ", (char **)numbers->pdata);
	g_autofree char *word_list = g_strjoinv(", ", (char **)words->pdata);

	return fail(error, ERROR_ARGUMENT,
	            "%s is no condition of %s, which has type, %s%s%s, text and error%s",
	            excerpt_of(key).text, protocol->id, number_list, *number_list ? ", " : "",
	            word_list, is_bare ? " (a value with blanks needs quotes)" : "");
}

bool conditions_add(Conditions *conditions, const char *key, const char *value, GError **error)
{
	static const char *const common_keys[] = { "type", "text", "error", "errors", NULL };
	enum { TYPE, TEXT, ERROR };
	const Protocol *protocol = conditions->protocol;
	int common = place_in(common_keys, ~0U, key);
	int number = place_in(number_field_names, protocol->number_fields, key);
	int words = place_in(words_field_names, protocol->words_fields, key);

	if (common < 0 && number < 0 && words < 0)
		return refuse_key(protocol, key, !value, error);
	if (!value && common >= ERROR) {
		conditions->wants_any_fault = true;
		return true;
	}
	if (!value && number >= FIRST_FLAG_FIELD)
		value = "true";
	if (!value || !*value)
		return fail(error, ERROR_ARGUMENT, "%s needs a value", excerpt_of(key).text);

	bool is_added = number >= 0  ? add_number(conditions, (NumberField)number, value, error)
	                : words >= 0 ? add_needle(conditions, BIT(words), false, value, error)
	                : common == TEXT
	                        ? add_needle(conditions, protocol->words_fields, true, value, error)
	                : common == TYPE ? add_type(conditions, value, error)
	                                 : add_fault(conditions, value, error);

	if (!is_added)
		g_prefix_error(error, "%s: ", key);
	return is_added;
}

static bool asks_for(const Conditions *conditions, NumberField field)
{
	return conditions->number_fields & BIT(field);
}

bool conditions_check(const Conditions *conditions, GError **error)
{
	if (asks_for(conditions, NUMBER_LENGTH) && g_strcmp0(conditions->type, "remote") != 0)
		return fail(error, ERROR_ARGUMENT,
		            "length is what a remote frame asks for, so it needs type=remote");
	if (asks_for(conditions, NUMBER_EXTENDED) && !conditions->numbers[NUMBER_EXTENDED] &&
	    conditions->numbers[NUMBER_ID] > GREATEST_SHORT_ID)
		return fail(error, ERROR_ARGUMENT, "an id above 0x%X is always extended",
		            GREATEST_SHORT_ID);
	return true;
}
