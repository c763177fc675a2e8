#pragma once

#include "model/run.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The stored form of runs. A field is added as a new section (see sections.h); existing sections never change.
///
/// A run is a small graph of objects, each named by the hash of its bytes. Its header names its body and the pages
/// that list its files; a page names the outlines of its files. Runs share identical pages and outlines.
/// Each decoder takes untrusted bytes, and throws an Error on a value that is out of range.
namespace whichtests {

struct RunHeader {
    RunInfo info; ///< Without its id and its arrival.
    Hash syntax_version = 0;
    std::uint32_t file_count = 0;
    Hash body = 0;
    Hash page_list = 0;
};

struct StoredFile {
    FileEntry entry;
    Hash outline = 0; ///< 0 if it is not a source file.
};

std::string encode_header(const RunHeader& header);
RunHeader decode_header(std::string_view bytes);

/// Encodes all of `run` but its info. Each list that Run documents as sorted is decoded sorted and distinct.
std::string encode_body(const Run& run);
Run decode_body(std::string_view bytes, std::uint32_t file_count);

std::string encode_page(std::span<const StoredFile> files);
std::vector<StoredFile> decode_page(std::string_view bytes);

std::string encode_hashes(const std::vector<Hash>& hashes);
std::vector<Hash> decode_hashes(std::string_view bytes);

} // namespace whichtests
