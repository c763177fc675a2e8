#pragma once

#include "recording/recording.h"

#include <initializer_list>
#include <string>
#include <string_view>

/// The line protocol of the recorders: plan records in, event records out.
///
/// A recorder's environment has WHICHTESTS_ROOT; WHICHTESTS_EVENTS, a directory in which each process appends to its
/// own *.events file; WHICHTESTS_PLAN, a file; and WHICHTESTS_SCOPE, the scope of the process if a test spawned it.
/// Both file types have one record per line, with tab-separated fields and the escapes `\t`, `\n`, `\r` and `\\`.
/// An unterminated last line is ignored.
///
/// Plan records:
///
///     first ID FILE NAME    run this test, in the order of these records
///     keep-order            keep the runner's own order: `first` only selects
///     skip ID FILE NAME     do not run this test
///     settled FILE          this test file need not be loaded
///     cache FILE LINE END   the function on these lines caches its result
///     unknown skip          do not run tests that the plan does not name; by default they run
///     fail-fast
///
/// Events about a scope. SCOPE is `test:ID`, `process` (inherited by every test of this events file), or any other
/// text, which labels shared work and is global to all files. PATH is absolute, or a suffix ("shop/Cart.java") with
/// HINT, the directory or archive that the code came from, to break ties.
///
///     code N PATH LINE NAME [HINT]  defines N, local to this file, as a function or type. LINE is inside it, or 0, or
///                                   LINE:COLUMN:END_LINE of its start (UTF-16 units, from 0). NAME is "total",
///                                   "Cart.total" or "<init>"; "", "<lambda>" and "lambda$total$0" are anonymous
///     hit SCOPE N ...               executed these functions
///     type SCOPE N ...              instantiated or inspected these types, or passed them to library code. The NAME
///                                   "<module>" stands for the top-level variables of the file
///     load SCOPE PATH [HINT]        imported a source file or used its class
///     read SCOPE PATH               read a file or its metadata, or tried to
///     exists SCOPE PATH             checked only whether a file or directory exists
///     list SCOPE PATH               listed a directory
///     variable SCOPE NAME           read an inherited environment variable, set or not
///     package SCOPE PATH            used an installed package. PATH identifies its version (RECORD, package.json, a
///                                   jar), or is a directory that a failed module lookup searched
///     state-write SCOPE KEY         modified state that outlives the scope
///     state-read SCOPE KEY          read such state, and so depends on the preceding writers. KEY is local to this
///                                   file, unless it is `file:` and an absolute path
///     use SCOPE OTHER               inherits the dependencies of OTHER
///     blind SCOPE                   spawned an untraced process
///     spawn SCOPE CHILD DIRECTORY ARGUMENT ...  spawned a process, whose scope is CHILD if it is traced
///     watched CHILD                 a recorder traces that process
///
/// Events about tests:
///
///     found ID PATH LINE NAME [HINT]  the runner discovered this test, whether or not it will run
///     filtered ID                     the user's filter excluded it
///     cases ID N                      it is finished only after N `end` events; the default is 1
///     start ID                        without a matching `end`, it counts as failed and has no coverage
///     end ID OUTCOME SECONDS          passed, failed or skipped, after its other events; the worst outcome wins
///     broken PATH                     a test file failed to load, or failed outside its tests
///     note TEXT                       a message for the user
///     complete                        every test of the command is `found` or settled; exit status 0 implies it
namespace whichtests {

/// Returns one escaped record with its line break.
std::string format_record(std::initializer_list<std::string_view> fields);

/// Adds the events files in `directory` to `recording` and deletes them, so that a second call adds only new ones.
/// Throws an Error for a malformed record, since ignoring it could lose a dependency.
void consume_event_files(const std::string& directory, Recording& recording);

} // namespace whichtests
