# Writes parser.c and its headers for the grammar.js `grammar` to `output_directory`.
# The generator and each parser are cached by the hash of their inputs, so that clones and worktrees share them.
cmake_minimum_required(VERSION 4.4)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH project)
set(third_party ${project}/third_party)

set(cache_home "$ENV{XDG_CACHE_HOME}")
if(NOT cache_home)
  set(cache_home "$ENV{HOME}/.cache")
endif()
set(cache ${cache_home}/whichtests-build)
file(LOCK ${cache} DIRECTORY)
# An entry is written here and then renamed, so an interrupted build leaves no partial entry.
set(staging ${cache}/staging)
file(REMOVE_RECURSE ${staging})

file(SHA256 ${third_party}/Cargo.lock lock_hash)
file(SHA256 ${third_party}/generate_parser.rs source_hash)
string(SHA256 generator_key "${lock_hash} ${source_hash}")
set(generator_entry ${cache}/generator-${generator_key})
if(NOT EXISTS ${generator_entry})
  message(STATUS "Compiling tree-sitter's parser generator in ${cache}")
  execute_process(COMMAND ${cargo} build --quiet --locked --release --target-dir ${staging}/target
    WORKING_DIRECTORY ${third_party} COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME ${staging}/target/release/generate-parser ${generator_entry})
  file(REMOVE_RECURSE ${staging})
endif()

# The JSON holds the published rules too, and does not depend on the comments or the layout of the JavaScript.
set(ENV{NODE_PATH} ${third_party}/node_modules)
file(MAKE_DIRECTORY ${staging})
execute_process(COMMAND ${generator_entry} ${grammar} OUTPUT_FILE ${staging}/grammar.json COMMAND_ERROR_IS_FATAL ANY)
file(SHA256 ${staging}/grammar.json grammar_hash)
string(SHA256 parser_key "${generator_key} ${grammar_hash}")
set(parser_entry ${cache}/parser-${parser_key})
if(NOT EXISTS ${parser_entry})
  execute_process(COMMAND ${generator_entry} ${staging}/grammar.json ${staging} COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME ${staging} ${parser_entry})
endif()

file(MAKE_DIRECTORY ${output_directory}/tree_sitter)
foreach(file parser.c tree_sitter/parser.h)
  file(COPY_FILE ${parser_entry}/${file} ${output_directory}/${file} ONLY_IF_DIFFERENT)
endforeach()
