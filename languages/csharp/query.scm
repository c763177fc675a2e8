; Units
[(class_declaration name: (_) @name) (struct_declaration name: (_) @name) (interface_declaration name: (_) @name)
 (record_declaration name: (_) @name) (enum_declaration name: (_) @name) (extension_declaration)] @type
[(declaration_list) (enum_member_declaration_list) (extension_body)] @members
(base_list [(identifier) (qualified_name) (generic_name) (primary_constructor_base_type)] @supertype)
[(namespace_declaration name: (_) @name) (file_scoped_namespace_declaration name: (_) @name)] @space @package
[(method_declaration name: (_) @name @member returns: (_) @typed) (operator_declaration operator: _ @name) @implicit
 (conversion_operator_declaration type: (_) @name @typed) @implicit (destructor_declaration "~" @name) @implicit
 (indexer_declaration "this" @name) @implicit (local_function_statement name: (_) @name)] @closure
[(method_declaration body: (_) @body) (operator_declaration body: (_) @body)
 (conversion_operator_declaration body: (_) @body)
 (destructor_declaration body: (_) @body) (local_function_statement body: (_) @body)
 (property_declaration [(accessor_list (_ body: (_))) (arrow_expression_clause)] @body)
 (indexer_declaration [(accessor_list (_ body: (_))) (arrow_expression_clause)] @body)
 (event_declaration name: (_) @name accessors: (_) @body)
 (field_declaration (variable_declaration . (_) . (variable_declarator (lambda_expression body: (_) @body)) .))]
  @function
(constructor_declaration name: (_) @name body: (_) @body) @constructor @closure
[(method_declaration !body) (indexer_declaration) (delegate_declaration name: (_) @name) @closure] @prototype
(property_declaration name: (_) @name type: (_) @typed) @field
(property_declaration "=" . (_) @value)
[(field_declaration (_ (variable_declarator name: (_) @name)))
 (event_field_declaration (_ (variable_declarator name: (_) @name)))]
  @field
(enum_member_declaration name: (_) @name value: (_)? @value) @field @positional
(struct_declaration body: (_ (field_declaration) @positional))
(record_declaration (parameter_list (parameter name: (_) @name @member)))
(global_statement) @wrapper
(using_directive !name (_) @module @spread) @import
(using_directive name: (_) @alias "=" . (_) @module) @import
[(preproc_if condition: (_) @condition) (preproc_elif condition: (_) @condition) (preproc_else)] @members @branch
  @grouped

; Headers
(modifier (#is? "public" "protected" "internal" "private")) @access
(modifier (#is? "static" "const")) @static
(modifier (#is? "override")) @overrides
(explicit_interface_specifier) @overrides
(declaration_list (_ (modifier (#is? "private")) !(modifier (#is? "protected"))) @private)
(attribute) @annotation
(attribute name: (_ (#is? "Obsolete" "Pure" "MethodImpl" "SuppressMessage" "DebuggerStepThrough"))) @plain
(method_declaration name: (_ (#is? "Main" "Dispose" "DisposeAsync" "GetEnumerator" "GetAwaiter" "Deconstruct" "Add"
                                   "Configure" "ConfigureServices" "Invoke" "InvokeAsync"))) @implicit
(property_declaration) @implicit
(property_declaration value: (arrow_expression_clause (identifier))) @accessor
(parameter type: (_)? @typed name: (_) @local) @parameter
(parameter "=" . (_) @value) @optional
(parameter (modifier (#is? "this"))) @self
(parameter_list "params" @variadic name: (_) @local @revealed)
; Callers can name the parameters of all but a lambda.
[(method_declaration parameters: (_ (_ name: (_) @revealed)))
 (constructor_declaration parameters: (_ (_ name: (_) @revealed)))
 (local_function_statement parameters: (_ (_ name: (_) @revealed)))
  (delegate_declaration parameters: (_ (_ name: (_) @revealed)))
 (bracketed_parameter_list (_ name: (_) @revealed))]

; Tests: xUnit, NUnit and MSTest.
(attribute name: (_ (#match? "(^|\.)(\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(Data)?TestMethod)(Attribute)?$")))
  @test @test_only
(attribute name: (_ (#match? "(^|\.)((OneTime)?(SetUp|TearDown)|(Test|Class|Assembly)(Initialize|Cleanup))$"))) @fixture

; Locals
[(identifier) (implicit_parameter) @local] @identifier
[(lambda_expression) (anonymous_method_expression) (accessor_declaration) (arrow_expression_clause)] @closure
[(block) (for_statement) (using_statement) (catch_clause) (switch_body) (switch_expression_arm) (fixed_statement)]
  @scope
[(tuple_pattern) (parenthesized_variable_designation)] @pattern
(variable_declaration type: (_) @typed) @declaration
(variable_declarator [(identifier) (tuple_pattern)] @local . "=") @declaration
(variable_declarator name: (_) @local) @declaration
(variable_declarator "=" . (_) @value)
(foreach_statement type: (_)? @typed left: (_) @local right: (_) @value) @scope @declaration
[(declaration_expression type: (_) @typed name: (_) @local) (declaration_pattern type: (_) @typed name: (_) @local)
 (catch_declaration type: (_) @typed name: (_) @local) (var_pattern name: (_) @local)] @declaration
[(member_access_expression expression: _ @receiver name: (_) @member) (member_binding_expression name: (_) @member)
 (argument name: (_) @member) (attribute_argument name: (_) @member) (qualified_name (identifier) @member)
 (generic_name (identifier) @member) (tuple_element name: (_) @member) (subpattern . (identifier) @member . ":")
 (with_initializer . (identifier) @member)
 (object_creation_expression initializer: (_ (assignment_expression left: (identifier) @member)))
 (implicit_object_creation_expression (initializer_expression (assignment_expression left: (identifier) @member)))]
; These make a name into text, or into the name of a member.
[(invocation_expression function: (identifier (#is? "nameof")) arguments: (_ (_) @string)) @revealed
 (invocation_expression function: (member_access_expression name: (_ (#match? "^ThrowIf")))) @revealed
 (anonymous_object_creation_expression (identifier) @revealed) (tuple_expression (argument . (identifier) @revealed .))]

; Calls
"this" @self
(invocation_expression
  function: [(identifier) @callee (generic_name (identifier) @callee)
             (member_access_expression name: [(identifier) @callee (generic_name (identifier) @callee)])
             (conditional_access_expression condition: (_) @receiver
               (member_binding_expression name: (identifier) @callee))]
  arguments: (_) @arguments) @call
(object_creation_expression type: (_) @callee @typed arguments: (_)? @arguments) @call
[(argument) (parenthesized_expression)] @wrapper
(cast_expression type: (_) @typed)
[(assignment_expression left: (_) @written) (postfix_unary_expression (_) @written ["++" "--"])
 (invocation_expression function: (member_access_expression expression: (identifier) @written
                                                            name: (_ (#is? "Add" "TryAdd" "GetOrAdd" "AddOrUpdate"))))]
[(string_literal) (verbatim_string_literal) (interpolated_string_expression) (raw_string_literal)] @is.string
(integer_literal) @is.int
(character_literal) @is.char
(boolean_literal) @is.bool

; Tokens
[(comment) (preproc_region) (preproc_endregion)] @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) @indented
 (interpolated_string_expression (interpolation)? @interpolation) (interpolation_format_clause)] @string
(preproc_arg) @raw
; A directive, or a branch of one, that repair_csharp() turned into a comment.
(comment (#match? "^#")) @directive @raw
