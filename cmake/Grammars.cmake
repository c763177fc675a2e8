# tree-sitter's runtime, and a parser for each grammar.js. Those files extend the published grammars in NPM_SOURCES.
set(THIRD_PARTY ${PROJECT_SOURCE_DIR}/third_party)
set(NPM_SOURCES ${THIRD_PARTY}/node_modules)
if(NOT EXISTS ${NPM_SOURCES}/tree-sitter-c)
  message(FATAL_ERROR "The published grammars are missing. Run ./dev build, or `npm ci` in third_party/.")
endif()
find_program(CARGO cargo REQUIRED)

# Downloads the crates of Cargo.lock, and sets TREE_SITTER_SOURCES to the directory of the runtime.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${THIRD_PARTY}/Cargo.lock)
execute_process(COMMAND ${CARGO} metadata --quiet --locked --format-version 1 WORKING_DIRECTORY ${THIRD_PARTY}
  OUTPUT_VARIABLE crates COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "\"manifest_path\":\"([^\"]*/tree-sitter-[0-9.]+)/Cargo.toml\"" _ "${crates}")
set(TREE_SITTER_SOURCES ${CMAKE_MATCH_1})

add_library(tree_sitter STATIC ${TREE_SITTER_SOURCES}/src/lib.c)
target_include_directories(tree_sitter SYSTEM PUBLIC ${TREE_SITTER_SOURCES}/include
  PRIVATE ${TREE_SITTER_SOURCES}/src ${NPM_SOURCES})
target_compile_options(tree_sitter PRIVATE -O3)
# GCC otherwise leaves the accessors of subtrees as calls, which doubles the time of a walk over a tree.
target_compile_options(tree_sitter PRIVATE $<$<C_COMPILER_ID:GNU>:--param=max-inline-insns-single=400
  --param=max-inline-insns-auto=200 --param=inline-unit-growth=400 --param=large-function-growth=400>)
set_target_properties(tree_sitter PROPERTIES UNITY_BUILD OFF)

set(GRAMMARS ${PROJECT_SOURCE_DIR}/languages)
file(GLOB grammar_inputs CONFIGURE_DEPENDS ${GRAMMARS}/*.js ${GRAMMARS}/*/*.js ${THIRD_PARTY}/*.rs)
set_property(GLOBAL APPEND PROPERTY JOB_POOLS parser_generation=1)

# Compiles the parser of the language `name` and its scanner: our scanner.c, or else that of the npm package.
function(add_grammar name package_directory)
  set(output_directory ${PROJECT_BINARY_DIR}/parsers/${name})
  add_custom_command(OUTPUT ${output_directory}/parser.c ${output_directory}/tree_sitter/parser.h
    COMMAND ${CMAKE_COMMAND} -Dcargo=${CARGO} -Dgrammar=${GRAMMARS}/${name}/grammar.js
            -Doutput_directory=${output_directory} -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/GenerateParser.cmake
    DEPENDS ${grammar_inputs} ${THIRD_PARTY}/package-lock.json ${THIRD_PARTY}/Cargo.lock
            ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/GenerateParser.cmake
    COMMENT "Generating the parser for ${name}" JOB_POOL parser_generation VERBATIM)
  file(GLOB scanner CONFIGURE_DEPENDS ${GRAMMARS}/${name}/scanner.c)
  if(NOT scanner)
    file(GLOB scanner ${NPM_SOURCES}/${package_directory}/src/scanner.c)
  endif()
  set_source_files_properties(${output_directory}/parser.c ${scanner} PROPERTIES
    INCLUDE_DIRECTORIES ${output_directory} COMPILE_OPTIONS -O2)
  target_sources(tree_sitter PRIVATE ${output_directory}/parser.c ${scanner})
endfunction()

add_grammar(c tree-sitter-c)
add_grammar(cpp tree-sitter-cpp)
add_grammar(csharp tree-sitter-c-sharp)
add_grammar(go tree-sitter-go)
add_grammar(java tree-sitter-java)
add_grammar(javascript tree-sitter-javascript)
add_grammar(kotlin @tree-sitter-grammars/tree-sitter-kotlin)
add_grammar(python tree-sitter-python)
add_grammar(rust tree-sitter-rust)
add_grammar(tsx tree-sitter-typescript/tsx)
add_grammar(typescript tree-sitter-typescript/typescript)
