// libFuzzer targets for the readers of untrusted bytes. FUZZ_TARGET names the one to run; see fuzz.py.
// A reader may throw an Error. Anything else that goes wrong is a fault.

#include "formats/import.h"
#include "formats/report_format.h"
#include "recording/events.h"
#include "runners/native/ctest_output.h"
#include "runners/native/elf_file.h"
#include "runners/native/gcov_notes.h"
#include "runners/native/process_log.h"
#include "store/run_codec.h"
#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>

namespace whichtests {
namespace {

/// Some readers take a path. This file is in a directory of its own.
std::string write_input_file(std::string_view bytes) {
    static const TemporaryDirectory directory;
    std::string path = join_path(directory.path(), "input.events");
    std::FILE* file = std::fopen(path.c_str(), "wb");
    if (file == nullptr || (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file) != 1) ||
        std::fclose(file) != 0)
        std::abort();
    return path;
}

/// Each file is the same 16 lines: a class with two methods, one of them a test.
class SampleContents : public ContentSource {
public:
    std::vector<OutlinePtr> outlines(std::span<const FileEntry* const> files) override {
        std::vector<OutlinePtr> all;
        for (const FileEntry* file : files) {
            Outline outline{.language = file->path.ends_with(".py")   ? "python"
                                        : file->path.ends_with(".js") ? "javascript"
                                                                      : "java"};
            outline.units = {
                {{.kind = UnitKind::type, .name = "Cart", .line = 3, .end_line = 16}, {}, {}},
                {{.name = "Cart.total", .parent = 0, .own_name_at = 5, .line = 4, .end_line = 9, .body_line = 5},
                 {},
                 {}},
                {{.name = "Cart.tax", .parent = 0, .own_name_at = 5, .line = 9, .end_line = 11, .body_line = 10},
                 {},
                 {}}};
            outline.units.back().set(UnitFlag::test_case);
            all.push_back(std::make_shared<Outline>(std::move(outline)));
        }
        return all;
    }
    std::optional<std::string> text(const FileEntry& /*file*/) override {
        return "module a\npackage shop;\nc\nd\ne\nf\ng\n\ni\nj\nk\n\nm\nn\no\np\n";
    }
};

class EmptyRunRepository : public RunRepository {
public:
    const std::vector<RunInfo>& runs() override { return m_runs; }
    const Run& run(const RunInfo& /*info*/) override { std::abort(); }
    const Snapshot& snapshot(const RunInfo& /*info*/) override { std::abort(); }

private:
    std::vector<RunInfo> m_runs;
};

void fuzz_reports(std::string_view bytes) {
    static const Snapshot snapshot({{"a.js"},
                                    {"a.py"},
                                    {"b/shop/Cart.java"},
                                    {"core/src/main/java/shop/Cart.java"},
                                    {"go.mod"},
                                    {"tests/test_a.py"}},
                                   std::make_shared<SampleContents>(), std::make_shared<RoleClassifier>());
    std::vector<ToolReport> reports;
    reports.push_back(read_report(write_input_file(bytes)));
    reports.back().counts();
    EmptyRunRepository repository;
    const ImportedRun imported = import_reports(reports, snapshot, repository, {});
    try {
        decode_body(encode_body(imported.run), static_cast<std::uint32_t>(snapshot.files().size()));
    } catch (const Error&) {
        std::abort(); // The store could not read the run back.
    }
}

void fuzz_elf(std::string_view bytes) {
    const ElfFile file(write_input_file(bytes).c_str());
    Hash touched = hash_bytes(file.get_section(".rodata"));
    for (std::size_t index = 0; index < file.get_symbol_count(); ++index)
        touched = hash_bytes(file.get_symbol(index).name, touched);
}

const std::map<std::string, std::function<void(std::string_view)>> fuzz_targets = {
    {"reports", fuzz_reports},
    {"events",
     [](std::string_view bytes) {
         Recording recording;
         consume_event_files(std::string(get_parent_directory(write_input_file(bytes))), recording);
     }},
    {"outline", decode_outline},
    {"run-header", decode_header},
    {"run-body", [](std::string_view bytes) { decode_body(bytes, 100); }},
    {"run-page", decode_page},
    {"gcov-notes", decode_gcov_notes},
    {"gcov-log", decode_process_log},
    {"ctest-log", decode_ctest_log},
    {"elf", fuzz_elf},
};

} // namespace
} // namespace whichtests

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) { // NOLINT(readability-identifier-naming)
    static const auto& target = whichtests::fuzz_targets.at(std::getenv("FUZZ_TARGET"));
    try {
        target({data, size});
    } catch (const whichtests::Error&) {
        return 0;
    }
    return 0;
}
