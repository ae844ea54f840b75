#include "graph/files/xml.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <exception>
#include <new>

namespace gpuassay::graph {
namespace {

struct ExpatRun {
  /// Calls `work` with the run that `data` points to. No exception may pass through Expat.
  template <class Work>
  static void guarded(void* data, const Work& work) {
    ExpatRun& run = *static_cast<ExpatRun*>(data);
    if (run.thrown) return;
    try {
      run.handler.line = XML_GetCurrentLineNumber(run.parser.get());
      work(run);
    } catch (...) {
      run.thrown = std::current_exception();
      XML_StopParser(run.parser.get(), XML_FALSE);
    }
  }

  XmlHandler& handler;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser{XML_ParserCreate(nullptr),
                                                                      XML_ParserFree};
  std::vector<std::string_view> attributes{};
  std::exception_ptr thrown{};
};

void on_expat_open(void* data, const char* name, const char** attributes) {
  ExpatRun::guarded(data, [&](ExpatRun& run) {
    run.attributes.clear();
    for (; *attributes != nullptr; ++attributes) run.attributes.emplace_back(*attributes);
    run.handler.open(name, run.attributes);
  });
}

void on_expat_close(void* data, const char* /*name*/) {
  ExpatRun::guarded(data, [](ExpatRun& run) { run.handler.close(); });
}

void on_expat_text(void* data, const char* text, int size) {
  ExpatRun::guarded(
      data, [&](ExpatRun& run) { run.handler.text({text, static_cast<std::size_t>(size)}); });
}

void on_expat_doctype(void* data, const char* /*name*/, const char* /*system_id*/,
                      const char* /*public_id*/, int has_declarations) {
  if (has_declarations != 0)
    ExpatRun::guarded(data, [](ExpatRun& /*run*/) { XmlHandler::refuse_declarations(); });
}

/// Expat would pass over an entity that the DTD, which it does not load, might declare.
void on_expat_entity(void* data, const char* name, int /*is_parameter*/) {
  ExpatRun::guarded(data, [&](ExpatRun& /*run*/) {
    throw Fault(fmt::format("the XML is not well formed: undefined entity {}", cited(name)));
  });
}

}  // namespace

void parse_xml(Source& source, XmlHandler& handler) {
  ExpatRun run{handler};
  XML_Parser parser = run.parser.get();
  if (parser == nullptr) throw std::bad_alloc();
  XML_SetUserData(parser, &run);
  XML_SetElementHandler(parser, on_expat_open, on_expat_close);
  XML_SetCharacterDataHandler(parser, on_expat_text);
  XML_SetStartDoctypeDeclHandler(parser, on_expat_doctype);
  XML_SetSkippedEntityHandler(parser, on_expat_entity);
  std::string_view bytes;
  do {
    bytes = source.take_bytes();
    if (XML_Parse(parser, bytes.data(), static_cast<int>(bytes.size()), bytes.empty() ? 1 : 0) ==
        XML_STATUS_OK)
      continue;
    if (run.thrown) std::rethrow_exception(run.thrown);
    handler.line = XML_GetCurrentLineNumber(parser);
    const XML_Error error = XML_GetErrorCode(parser);
    if (error == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    std::string cause = XML_ErrorString(error);
    if (error == XML_ERROR_INVALID_TOKEN) cause = "a stray & or <, or a byte that is not UTF-8";
    if (error == XML_ERROR_UNKNOWN_ENCODING) cause += "; save the file as UTF-8";
    if (bytes.empty() && error != XML_ERROR_TAG_MISMATCH) cause = "the file ends too soon";
    throw Fault("the XML is not well formed: " + cause);
  } while (!bytes.empty());
}

}  // namespace gpuassay::graph
