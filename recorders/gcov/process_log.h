#pragma once

#include <string_view>

/// Writes the log of this process, in the format of src/runners/native/process_log.h.
namespace whichtests::process_log {

/// Starts a new log in the events directory. Returns false if no run is being recorded.
bool begin_log();
const char* get_file_name();
/// Appends to the current record.
void append_field(std::string_view text);
void append_field(unsigned long number);
void end_record();
void add_record(std::string_view kind, std::string_view text = {});
/// Opens the file on each call, since programs close descriptors that they do not own.
void flush_records();

} // namespace whichtests::process_log
