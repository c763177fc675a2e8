; Units
[(function_declaration name: (_) @name @member body: (_) @body result: (_)? @typed)
 (method_declaration name: (_) @name body: (_) @body result: (_)? @typed)] @function @closure
(function_declaration !body name: (_) @name) @prototype @closure
(method_declaration receiver: (_ (_ name: (_)? @self type: (_) @owner)))
[(type_declaration) (const_declaration) (var_declaration)] @wrapper
[(type_declaration "(") (const_declaration "(" (#not-match? "\biota\b")) (var_declaration (var_spec_list) @members)]
  @members @branch
[(type_spec name: (_) @name) (type_alias name: (_) @name)] @type
(type_spec type: [(struct_type (field_declaration_list (_)? @positional) @members) (interface_type) @members])
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @name))))
(field_declaration name: (_)? @name type: (_) @typed) @field
(method_elem name: (_) @name) @prototype @closure
[(const_spec name: (_) @local type: (_)? @typed value: (_)? @value)
 (var_spec name: (_) @local type: (_)? @typed value: (_)? @value)] @field @declaration
(var_spec value: (_ . (func_literal body: (_) @body) .)) @function
; The value of such a constant depends on its place, so the group is one unit.
(const_declaration (#match? "\biota\b")) @field
(const_spec !value) @ordered

(package_clause (_) @name) @space @package
[(import_declaration) (import_spec_list)] @members
(import_spec path: (_) @module @name name: (package_identifier)? @alias) @import
(import_spec name: (dot) path: (_) @spread)
(func_literal) @nested

; Headers
(parameter_list [(parameter_declaration name: (_) @local) (variadic_parameter_declaration name: (_) @local)])
[(function_declaration parameters: (_ (_ type: (_) @typed) @parameter))
 (method_declaration parameters: (_ (_ type: (_) @typed) @parameter))
 (func_literal parameters: (_ (_ type: (_) @typed) @parameter))
 (method_elem parameters: (_ (_ type: (_) @typed) @parameter))]
(variadic_parameter_declaration) @variadic
(function_declaration name: (_ (#is? "init" "main" "TestMain"))) @implicit @ordered
; A method with such a name makes its type fit an interface of the standard library.
(method_declaration name: (_ (#match?
                        "^(String|GoString|Format|Error|Unwrap|Is|As|Len|Less|Swap|Push|Pop|Close|Seek|Flush|Scan"
  "|Value|Set|Timeout|Temporary|ServeHTTP|RoundTrip|LogValue|Lock|Unlock"
  "|(Read|Write)(At|To|From|Byte|Rune|String|Header)?"
  "|(Unm|M)arshal\w+|Gob\w+)$"))) @implicit
(method_declaration parameters: (_ !(_))
  body: (_ . (_ . (return_statement (_ . (selector_expression operand: (identifier)) .)) .) .)) @accessor

; Tests
(function_declaration name: (_ (#match? "^(Test|Example|Fuzz|Benchmark)($|[^a-z])"))) @test
(method_declaration parameters: (_ !(_)) name: (_ (#match? "^Test[^a-z]"))) @test
(function_declaration name: (_ (#is? "TestMain"))) @fixture
(method_declaration name: (_ (#match? "^(Setup|TearDown)(Test|Suite|SubTest)$"))) @fixture

; Locals
(identifier) @identifier
[(field_identifier) (type_identifier) (package_identifier) (label_name)] @identifier @member
[(func_literal) (function_type)] @closure
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case)
 (type_case) (default_case) (communication_case)] @scope
(expression_list) @pattern
[(short_var_declaration left: (_) @local right: (_) @value) (receive_statement ":=" left: (_) @local right: (_) @value)
 (range_clause ":=" left: (_) @local right: (_) @value)
 (type_switch_statement alias: (_) @local value: (_) @value)] @declaration
[(composite_literal type: [(type_identifier) (qualified_type) (generic_type) (struct_type)]
   body: (_ (keyed_element key: (_ (identifier) @member))))
 (literal_element (literal_value (keyed_element key: (_ (identifier) @member))))]

; Calls
(selector_expression operand: (_) @receiver) @flat
(qualified_type package: (_) @receiver) @flat
(call_expression function: [(identifier) @callee (selector_expression field: (_) @callee)
                            (index_expression operand: (identifier) @callee)] arguments: (_) @arguments) @call
(argument_list (variadic_argument)) @spread
(composite_literal type: (_) @typed)
[(expression_list . (_) .) (unary_expression "&")] @wrapper
[(assignment_statement left: (_ (_) @written)) (inc_statement (_) @written)
 (call_expression function: (selector_expression operand: (identifier) @written
                        field: (_ (#is? "Store" "LoadOrStore" "Do"))))]
[(interpreted_string_literal) (raw_string_literal)] @is.string
(int_literal) @is.int
[(true) (false)] @is.bool

; Tokens
(comment) @comment
(comment (#match? "^//(go:|export |line |extern )|^// ?\+build")) @directive
; The comments before cgo's import hold C code, and those of an example hold its expected output.
(source_file (comment) @directive . (import_declaration (import_spec path: (_ (#match? "^.C.$")))))
(function_declaration name: (_ (#match? "^Example"))
  body: (_ [(comment) @directive (statement_list (comment) @directive)]))
[";" (empty_statement)] @ignore
(for_clause ";" @keep)
[(interpreted_string_literal) (raw_string_literal)] @string
[(int_literal) (float_literal)] @number
(parenthesized_expression) @transparent
(statement_list) @flat

; Line breaks
[(identifier) (field_identifier) (type_identifier) (package_identifier) (label_name) (blank_identifier) (int_literal)
 (float_literal) (imaginary_literal) (rune_literal) (interpreted_string_literal) (raw_string_literal) (true) (false)
 (nil) (iota) (fallthrough_statement) "break" "continue" "fallthrough" "return" "++" "--" ")" "]" "}"] @terminator
[(source_file _ @statement) (statement_list _ @statement) (block "}" @statement) (import_spec_list ")" @statement)
 (expression_switch_statement "}" @statement) (type_switch_statement "}" @statement) (select_statement "}" @statement)
 (field_declaration_list "}" @statement) (interface_type [(_) "}"] @statement) (const_declaration ")" @statement)
 (type_declaration ")" @statement) (var_spec_list ")" @statement)]
[(expression_case) (type_case) (default_case) (communication_case) (field_declaration) (import_spec) (const_spec)
 (var_spec) (type_spec) (type_alias)] @statement
