/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A client of libsigrokcxx, as PulseView is: `cxx-client capture` or `cxx-client import FILE`. */
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <libsigrokcxx/libsigrokcxx.hpp>

using sigrok::ConfigKey;
using sigrok::PacketType;
using std::shared_ptr;

/* Prints the channels, then a line for each header and end. */
static shared_ptr<sigrok::Session> watch(const shared_ptr<sigrok::Context> &context,
                                         const shared_ptr<sigrok::Device> &device)
{
	auto session = context->create_session();
	auto print = [samples = size_t(0)](shared_ptr<sigrok::Device>,
	                                   shared_ptr<sigrok::Packet> packet) mutable {
		if (packet->type() == PacketType::HEADER) {
			std::cout << "header\n";
			samples = 0;
		} else if (packet->type() == PacketType::LOGIC) {
			auto logic = std::dynamic_pointer_cast<sigrok::Logic>(packet->payload());

			samples += logic->data_length() / logic->unit_size();
		} else if (packet->type() == PacketType::END) {
			std::cout << "end after " << samples << " samples\n";
		}
	};

	std::cout << "channels";
	for (const auto &channel : device->channels())
		std::cout << ' ' << channel->name();
	std::cout << '\n';
	session->add_device(device);
	session->add_datafeed_callback(print);
	return session;
}

static void capture(const shared_ptr<sigrok::Context> &context)
{
	auto driver = context->drivers().at("scanaplus");
	auto conn = Glib::Variant<Glib::ustring>::create("sim");
	auto device = driver->scan({ { ConfigKey::CONN, conn } }).at(0);

	device->open();

	auto session = watch(context, device);

	for (guint64 limit : { 123456, 789 }) {
		device->config_set(ConfigKey::LIMIT_SAMPLES, Glib::Variant<guint64>::create(limit));
		session->start();
		session->run();
	}
	device->close();
}

static void import_file(const shared_ptr<sigrok::Context> &context, const char *path)
{
	std::ifstream file(path);
	std::string text(std::istreambuf_iterator<char>(file), {});
	auto input = context->open_file(path);

	input->send(&text[0], text.size());

	auto session = watch(context, input->device());

	input->end();
}

int main(int argc, char **argv)
try {
	auto context = sigrok::Context::create();

	if (argc == 2 && argv[1] == std::string("capture"))
		capture(context);
	else if (argc == 3 && argv[1] == std::string("import"))
		import_file(context, argv[2]);
	else
		throw std::invalid_argument("usage: cxx-client capture | import FILE");
	return EXIT_SUCCESS;
} catch (const std::exception &error) {
	std::cout << "failed: " << error.what() << '\n';
	return EXIT_FAILURE;
}
