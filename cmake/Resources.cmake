# Files compiled into the program, so that it works wherever it is copied. util/resources.h reads them by name.

# Embeds `file` under `name`. A file that the build makes needs the target that makes it as a third argument.
function(embed name file)
  cmake_path(ABSOLUTE_PATH file)
  set_property(GLOBAL APPEND PROPERTY resource_names ${name})
  set_property(GLOBAL APPEND PROPERTY resource_files ${file})
  set_property(GLOBAL APPEND PROPERTY resource_targets ${ARGN})
endfunction()

# Embeds each file under `directory`, named by its path from the project's root. A second argument is a regular
# expression for the paths to omit.
function(embed_directory directory)
  cmake_path(ABSOLUTE_PATH directory NORMALIZE)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${directory}/*)
  list(FILTER files EXCLUDE REGEX "CMakeLists.txt$|__pycache__")
  if(ARGC GREATER 1)
    list(FILTER files EXCLUDE REGEX "${ARGV1}")
  endif()
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
    embed(${name} ${file})
  endforeach()
endfunction()

function(add_resources_library target)
  get_property(names GLOBAL PROPERTY resource_names)
  get_property(files GLOBAL PROPERTY resource_files)
  get_property(makers GLOBAL PROPERTY resource_targets)
  set(arrays "")
  set(rows "")
  set(index 0)
  foreach(name file IN ZIP_LISTS names files)
    string(APPEND arrays "static const unsigned char bytes_${index}[] = {\n#embed \"${file}\" suffix(,)\n0};\n")
    string(APPEND rows "{\"${name}\", (const char*)bytes_${index}, sizeof bytes_${index} - 1},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/resources.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
@arrays@
struct EmbeddedFile { const char* name; const char* bytes; unsigned long size; };
const struct EmbeddedFile whichtests_resources[] = {
@rows@{}};
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}")
  add_library(${target} STATIC ${source})
  set_target_properties(${target} PROPERTIES C_COMPILER_LAUNCHER "") # Older compiler caches do not track #embed.
  if(makers)
    add_dependencies(${target} ${makers})
  endif()
endfunction()
