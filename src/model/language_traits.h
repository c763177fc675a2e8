#pragma once

#include "model/word_list.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace whichtests {

/// Identifies the languages whose code can name each other's units. It is the hash of a name from a traits file, and
/// only meant for comparison with another.
enum class Family : Symbol { none = 0 };

/// The declarations of other files that a file can name without an import.
enum class NameScope : std::uint8_t {
    module,  ///< None.
    package, ///< Those of its package.
    program, ///< All.
};

/// How an import names a file.
enum class ImportStyle : std::uint8_t {
    package,       ///< `a.b` is the files whose package clause says so.
    dotted_module, ///< `a.b` is the file a/b, and leading dots make it relative.
    relative_path, ///< `./a/b` is that file, with or without its extension.
    directory,     ///< `host/a/b` is all files of the directory a/b, which form one package.
    include,       ///< `a/b.h` is that file, whose text becomes part of the importer.
    crate_path,    ///< `crate::a::b`, `super::b` or `self::b` is the file a/b.
};

enum class TestIdStyle : std::uint8_t {
    path_name,          ///< cart.c::Cart.total
    path_scopes,        ///< test_cart.py::TestCart::test_total
    path_titles,        ///< cart.test.js::cart > adds, where a group of tests has a title and no name.
    class_method,       ///< shop.CartTest#total
    directory_function, ///< cart::TestTotal
    unit_name,          ///< Cart.Total
};

/// Where the tests of a source file conventionally are.
enum class TestLocation : std::uint8_t {
    separate,       ///< In a directory of tests.
    same_directory, ///< Next to it.
    mirrored,       ///< Under src/test/, for a file under src/main/.
};

/// All that code outside the parser may know about a language, read from languages/NAME/traits.conf. Each member is a
/// property of that file. The defaults are the conservative values.
struct LanguageTraits {
    std::string_view name{}; ///< Its directory.
    Family family = Family::none;
    WordList extensions{};

    // Parsing
    std::string_view grammar{}; ///< The NAME of `tree_sitter_NAME`.
    WordList queries{};         ///< The languages whose query.scm applies.
    std::string_view repair{};  ///< A function of syntax/repairs.h.
    std::string_view line_comment = "//";
    std::string_view trailing_comma_closers{}; ///< The brackets before which a comma has no meaning.
    std::string_view format_placeholder{};     ///< What precedes a variable's name in a `@format` string.
    std::string_view whole_file_marker{};      ///< Text that changes distant parts of its file, as cgo's import does.
    bool has_significant_layout = false;       ///< Line breaks or indentation can change the syntax tree.
    bool has_significant_indentation = false;  ///< Indentation delimits blocks, by the rules of Python.
    bool breaks_lines_at_cr = true;            ///< A carriage return without a line feed ends a line.
    bool hoists_locals = false;                ///< A local is visible in all of its scope, also before its definition.
    bool has_overloads = false;                ///< Functions of one name differ by their parameters.
    bool is_preprocessed = false;              ///< Macros can stand anywhere, and can use locals by name.
    bool has_docstrings = false;               ///< A leading string is documentation, which can hold doctests.
    bool has_lifetimes = false;                ///< `'a` is not the start of a literal.
    bool is_component = false;                 ///< The file is markup, with its code in `<script>` elements.

    // Name resolution
    NameScope name_scope = NameScope::program;
    ImportStyle import_style = ImportStyle::package;
    WordList directory_modules{};       ///< Stems of the files that an import of their directory loads.
    WordList export_objects{};          ///< A top-level statement exports names by assigning to one of these.
    WordList property_prefixes{};       ///< A method with one of these is a property, which libraries find by name.
    bool has_implicit_receiver = false; ///< A method can name the members of its type without `this`.
    bool overrides_by_keyword = false;  ///< A method overrides another only if it is marked so.
    bool has_open_types = false;        ///< Other files can add members to a type.
    bool has_computed_members = false;  ///< `object[name]` reaches a method, without a call of `member_lookups`.
    bool has_exact_arity = false;       ///< A call means only the overloads that accept its number of arguments.
    WordList export_lists{};            ///< Variables that list the names which a wildcard import binds.

    // Execution
    bool has_reflection = true;          ///< A library can find a member by its name at run time.
    bool is_scripted = false;            ///< Loading a file runs its definitions, and no compiler checks them first.
    bool is_native = false;              ///< It compiles to libraries that any other language can link.
    bool is_class_based = false;         ///< All code is in classes, and a file holds tests or production code.
    bool has_runtime_annotations = true; ///< A framework can find a type by its annotation at run time.
    bool scans_class_files = false;      ///< `type_scanners` read files, which a recorder of file reads observes.

    // Tests and coverage reports
    TestIdStyle test_id_style = TestIdStyle::path_name;
    bool keeps_reported_test_ids = false; ///< Its runners filter by the name in a report, not by `test_id_style`.
    bool has_inline_tests = false;        ///< Production files conventionally hold their tests.
    bool has_source_sets = false;         ///< Directories below src/main/ are packages, which imply no role.
    TestLocation test_location = TestLocation::separate;
    std::string_view test_file_prefix{};
    std::string_view test_file_suffix = "_test";
    bool derives_function_coverage = false; ///< Reports derive functions from lines, so a definition counts as a call.
    bool covers_only_functions = false;     ///< Reports count no line outside a function's body.

    // File name patterns
    WordList test_files{};
    WordList possible_test_files{}; ///< Test files only if they hold a test: `ABTest.java` can be production code.
    WordList predicate_files{};     ///< `test_files` that can hold a template engine's predicates instead.
    WordList generated_files{};
    WordList manifest_files{};         ///< In lower case. They define a module and its dependencies.
    WordList build_files{};            ///< In lower case. Lock files, and settings of compilers and runners.
    WordList build_directories{};      ///< Each file in them is a build file.
    WordList directory_scoped_files{}; ///< A runner or the runtime applies them to their whole directory.
    WordList package_markers{};        ///< Their presence changes how the files of their directory are imported.
    WordList mock_directories{};       ///< A runner substitutes their files for other modules.
    WordList header_extensions{};      ///< Their tests have the first of `extensions`.
    WordList class_extensions{};       ///< Source files that compile to JVM classes, with or without a grammar here.
    WordList inlining_extensions{};    ///< Their compilers number inlined code past the end of the file.
    WordList unsupported_extensions{}; ///< Source files that have no grammar here.

    // Identifiers of the standard library and of common frameworks
    WordList passive_annotations{};   ///< They register nothing.
    WordList passive_supertypes{};    ///< They register no subtype, and call only `implicit_methods`.
    WordList structural_supertypes{}; ///< Any object with the right members has a type that extends one of them.
    WordList implicit_methods{};      ///< The runtime calls them, though no code names them.
    WordList file_hooks{};            ///< Top-level names, or patterns, that the runtime or a runner looks up.
    WordList pure_calls{};            ///< They only build a value.
    WordList subclass_hooks{};        ///< A class that has one is told of its subclasses.
    WordList type_scanners{};         ///< They find types that no code names.
    WordList container_annotations{}; ///< They mark what a container builds once for many tests.
    WordList member_inspectors{};     ///< They enumerate the members of a type.
    WordList name_inspectors{};       ///< They read the name of a type or function.
    WordList member_lookups{};        ///< They find a member by a computed name.
    WordList memoizers{};             ///< They compute a value once and cache it.
    WordList docstring_readers{};     ///< They read a docstring at run time.
    WordList file_readers{};          ///< They read files or directories.
};

/// Sorted by name. This function and those below are safe on any thread.
const std::vector<LanguageTraits>& get_languages();
/// Returns the defaults if `language` is empty or unknown.
const LanguageTraits& get_traits(std::string_view language);
/// Returns the traits of the first language of `family`, or the defaults for Family::none.
const LanguageTraits& get_traits(Family family);
/// Returns the traits of the language of `path`, or the defaults if it has none.
const LanguageTraits& get_file_traits(std::string_view path);
/// Returns the defaults, with each word list the union of languages/common.conf and of all languages.
const LanguageTraits& get_combined_traits();

/// Returns the name of the language of `path`, or "" if it is not a source file.
std::string_view detect_language(std::string_view path);
/// Whether `path` has one of the `unsupported_extensions`.
bool is_unsupported_source(std::string_view path);

} // namespace whichtests
