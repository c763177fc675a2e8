; Units. C++ adds its own query file to this one.
(function_definition body: (_) @body type: (_)? @typed) @function @closure
(function_declarator declarator: (identifier (#not-is? "TEST" "TEST_F" "TEST_P" "TYPED_TEST" "TYPED_TEST_P"
  "BOOST_AUTO_TEST_CASE" "BOOST_FIXTURE_TEST_CASE")) @name)
[(declaration type: (_)? @typed) (type_definition declarator: (_) @local) (field_declaration type: (_) @typed)] @field
  @wrapper
[(declaration declarator: [(function_declarator declarator: (identifier))
                           (pointer_declarator
                        declarator: [(function_declarator) (_ declarator: (function_declarator))])])]
  @prototype
[(struct_specifier name: (_)? @name body: (_) @members) (union_specifier name: (_)? @name body: (_) @members)
 (enum_specifier name: (_)? @name body: (_))] @type
(type_definition type: (_ !name body: (_)) declarator: (type_identifier) @name)
(enumerator name: (_) @local)
(field_declaration declarator: (_) @local)
(field_declaration !(function_declarator) !(storage_class_specifier) !(_ (function_declarator))) @positional
(preproc_include path: (_) @module) @import @ordered @sequential
[(preproc_def name: (_) @name) (preproc_function_def name: (_) @name) (preproc_call)] @sequential @grouped
[(preproc_if condition: (_) @condition) (preproc_elif condition: (_) @condition) (preproc_ifdef name: (_) @condition)
 (preproc_elifdef name: (_) @condition) (preproc_else)] @members @branch
; An include guard is no condition.
(translation_unit . (preproc_ifdef "#ifndef" name: (_) . (preproc_def) !alternative) @flat .)

; Headers
(storage_class_specifier "static") @static
[(attribute_specifier) (attribute_declaration)] @annotation
(attribute_declaration (#match? "nodiscard|maybe_unused|deprecated|noreturn")) @plain
(function_declarator declarator: (_ (#is? "main"))) @implicit
(parameter_list (parameter_declaration (#not-is? "void")) @parameter) @scope
(parameter_declaration type: (_) @typed declarator: (_)? @hoisted)
[(variadic_parameter) (parameter_list "...")] @variadic

; Tests: Unity and its kind.
(function_definition declarator: (function_declarator parameters: (_ (#is? "()" "(void)"))
                        declarator: (_ (#match? "^test")))) @test
(function_definition declarator: (function_declarator declarator: (_ (#is? "setUp" "tearDown")))) @fixture

; Locals
[(identifier) (type_identifier)] @identifier
[(field_identifier) (statement_identifier)] @identifier
[(field_expression argument: (_) @receiver field: (_) @member) (field_designator (_) @member)
 (offsetof_expression member: (_) @member)
 (struct_specifier name: (_) @member) (union_specifier name: (_) @member) (enum_specifier name: (_) @member)
 (labeled_statement label: (_) @member) (goto_statement label: (_) @member)]
[(compound_statement) (for_statement) (if_statement) (while_statement) (switch_statement)] @scope
[(pointer_declarator) (parenthesized_declarator) (array_declarator size: (_)? @value)
 (function_declarator declarator: (parenthesized_declarator))] @pattern
(init_declarator value: (_) @value) @pattern @declaration
(declaration declarator: (_) @local) @declaration
[(declaration (storage_class_specifier "extern")) (field_declaration_list) (enumerator_list)] @revealed
(compound_statement (declaration (storage_class_specifier ["static" "thread_local"])) @stateful)
(preproc_function_def value: (_ (#match? "#"))) @implicit
; A macro can use any local by its name, or make text of it. Those of test frameworks do so for messages alone.
(call_expression
  function: (identifier (#match? "^[A-Z][A-Z0-9_]+$")
                        (#not-match? "^(EXPECT|ASSERT)_(TRUE|FALSE|(\w+_)?EQ|NE|[LG][TE]|NEAR|THAT|STR\w+|\w*THROW)$"
                                     "|^(DOCTEST_|CATCH_|BOOST_)?(CHECK|REQUIRE)(_(FALSE|THAT|EQ|EQUAL|\w*THROW\w*))?$"
                                     "|^TEST_ASSERT|TEST_CASE|^(SCENARIO|SECTION|SUBCASE|GIVEN|WHEN|THEN|MIN|MAX)$")))
  @reveals_all
(expression_statement (identifier (#match? "^[A-Z][A-Z0-9_]+$"))) @reveals_all
(argument_list (comment (#not-match? "^/")) @reveals_all)
(compound_statement [(preproc_function_def) (comment (#not-match? "^/"))] @reveals_all)

; Calls
(call_expression function: [(identifier) @callee (field_expression field: (field_identifier) @callee)]
  arguments: (_) @arguments) @call
[(assignment_expression left: (_) @written) (update_expression argument: (_) @written)]
(cast_expression type: (_) @typed)
(char_literal) @is.char
[(true) (false)] @is.bool

; Tokens
(comment) @comment
; A macro or a directive that syntax/repairs.h turned into a comment.
(comment (#not-match? "^/")) @directive @raw
(string_literal) @string
(preproc_arg) @raw
[(preproc_if) (preproc_elif) (preproc_ifdef) (preproc_elifdef) (preproc_else)] @grouped
