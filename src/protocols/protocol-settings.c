/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/protocol-settings.h"

#include <math.h>

#include "base/choice.h"
#include "base/error.h"
#include "protocols/can/can-transactions.h"
#include "protocols/i2c/i2c-transactions.h"
#include "protocols/spi/spi-transactions.h"
#include "protocols/uart/uart-transactions.h"

const Protocol *const protocols[] = { &uart_protocol, &spi_protocol, &i2c_protocol, &can_protocol,
	                              NULL };

const Protocol *protocol_named(const char *id)
{
	const Protocol *const *protocol = protocols;

	while (*protocol && g_ascii_strcasecmp((*protocol)->id, id ? id : ""))
		protocol++;
	return *protocol;
}

size_t protocol_input_count(const Protocol *protocol)
{
	size_t count = 0;

	while (count < MAX_PROTOCOL_INPUTS && protocol->inputs[count].id)
		count++;
	return count;
}

static size_t option_count(const Protocol *protocol)
{
	size_t count = 0;

	while (count < MAX_PROTOCOL_OPTIONS && protocol->options[count].id)
		count++;
	return count;
}

void protocol_settings_init(ProtocolSettings *settings, const Protocol *protocol)
{
	*settings = (ProtocolSettings){ .protocol = protocol };
	for (size_t i = 0; i < MAX_PROTOCOL_OPTIONS; i++)
		settings->values[i] = protocol->options[i].fallback;
	for (size_t i = 0; i < MAX_PROTOCOL_INPUTS; i++)
		settings->channels[i] = NO_CHANNEL;
}

void protocol_settings_clear(ProtocolSettings *settings)
{
	for (size_t i = 0; i < MAX_PROTOCOL_INPUTS; i++)
		g_clear_pointer(&settings->channel_names[i], g_free);
}

/* sigrok-cli reads a whole number as C does, so 010 is eight. */
static bool read_number(const ProtocolOption *option, const char *text, double *value)
{
	char *end;

	*value = (double)g_ascii_strtoll(text, &end, 0);
	if (*end || !option->is_whole)
		*value = g_ascii_strtod(text, &end);
	return end != text && !*end && *value >= option->least && *value <= option->most &&
	       (!option->is_whole || *value == floor(*value));
}

static bool read_option(const ProtocolOption *option, const char *text, double *value,
                        GError **error)
{
	if (option->choices) {
		*value = choice_find(option->choices, text, error);
		if (*value < 0)
			g_prefix_error(error, "%s: ", option->id);
		return *value >= 0;
	}
	return read_number(option, text, value) ||
	       fail(error, ERROR_ARGUMENT, "%s: %s is no %snumber from %.15g to %.15g", option->id,
	            excerpt_of(text).text, option->is_whole ? "whole " : "", option->least,
	            option->most);
}

static bool refuse_id(const Protocol *protocol, const char *id, GError **error)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (size_t i = 0; i < protocol_input_count(protocol); i++)
		g_string_append_printf(list, "%s%s", i ? ", " : "", protocol->inputs[i].id);
	for (size_t i = 0; i < option_count(protocol); i++)
		g_string_append_printf(list, ", %s", protocol->options[i].id);
	return fail(error, ERROR_ARGUMENT, "%s is no setting of %s, which has %s",
	            excerpt_of(id).text, protocol->id, list->str);
}

bool protocol_settings_read(ProtocolSettings *settings, const char *setting, GError **error)
{
	const Protocol *protocol = settings->protocol;
	size_t length = strcspn(setting, "=");
	g_autofree char *id = g_strndup(setting, length);
	const char *value = setting + length + (setting[length] == '=');

	for (size_t i = 0; i < protocol_input_count(protocol); i++) {
		if (g_ascii_strcasecmp(id, protocol->inputs[i].id))
			continue;
		g_free(settings->channel_names[i]);
		settings->channel_names[i] = g_strdup(value);
		return *value ||
		       fail(error, ERROR_ARGUMENT, "%s needs =CHANNEL", excerpt_of(id).text);
	}
	for (size_t i = 0; i < option_count(protocol); i++)
		if (!g_ascii_strcasecmp(id, protocol->options[i].id))
			return read_option(&protocol->options[i], value, &settings->values[i],
			                   error);
	return refuse_id(protocol, id, error);
}

bool protocol_settings_read_all(ProtocolSettings *settings, char *const *list, GError **error)
{
	for (; *list; list++)
		if (**list && !protocol_settings_read(settings, *list, error))
			return false;
	return true;
}

size_t protocol_settings_word_bits(const ProtocolSettings *settings)
{
	return settings->protocol->word_bits ? settings->protocol->word_bits(settings->values) : 8;
}
