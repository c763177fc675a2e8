; Units
[(class_declaration name: (_) @name) (interface_declaration name: (_) @name) (enum_declaration name: (_) @name)
 (record_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @type
[(class_body) (interface_body) (enum_body) (enum_body_declarations) (annotation_type_body)] @members
(method_declaration name: (_) @name @member type: (_) @typed) @closure
(method_declaration body: (_) @body) @function
[(method_declaration !body) (annotation_type_element_declaration name: (_) @name)] @prototype
[(constructor_declaration name: (_) @name body: (_) @body)
 (compact_constructor_declaration name: (_) @name body: (_) @body)] @constructor @closure
[(field_declaration type: (_) @typed declarator: (_ name: (_) @name))
 (constant_declaration type: (_) @typed declarator: (_ name: (_) @name)) @static] @field
(field_declaration type: (_) . declarator: (_ value: (lambda_expression body: (_) @body)) .) @function
(enum_constant name: (_) @name arguments: (_)? @value) @field @positional
(static_initializer) @static
(record_declaration parameters: (_ (formal_parameter name: (_) @name @member)))
; Tools such as Lombok derive constructors and output from the order of fields.
(class_declaration (modifiers (_ name: (_ (#not-is? "Deprecated" "SuppressWarnings"))))
  body: (_ (field_declaration !(modifiers "static")) @positional))
[(superclass (_) @supertype) (super_interfaces (_ (_) @supertype)) (extends_interfaces (_ (_) @supertype))]

(package_declaration [(identifier) (scoped_identifier)] @name) @space @package
(import_declaration) @import
(import_declaration !(asterisk) !"module" (scoped_identifier scope: (_) @module name: (_) @imported)) @inert
(import_declaration [(identifier) (scoped_identifier)] @module (asterisk) @imported)
(import_declaration "module" [(identifier) (scoped_identifier)] @module @spread)
[(lambda_expression) (method_declaration body: (_))] @nested

; Headers
(modifiers) @unordered
["public" "protected" "private"] @access
"private" @private
"static" @static
[(annotation) (marker_annotation)] @annotation
(modifiers (_ name: (_ (#is? "Override"))) @overrides)
(modifiers (_ name: (_ (#is? "Override" "Deprecated" "SuppressWarnings" "SafeVarargs" "FunctionalInterface" "Nullable"
                             "NonNull" "Nonnull" "NotNull" "VisibleForTesting" "CanIgnoreReturnValue"))) @plain)
(modifiers (_ name: (_ (#match? "Cacheable$|Memoized$"))) @stateful)
[(formal_parameter type: (_) @typed name: (_) @local)
 (spread_parameter (_) @typed . "..." (variable_declarator name: (_) @local)) @variadic] @parameter
; Frameworks such as Spring bind an annotated parameter by its name.
(formal_parameter (modifiers (_ name: (_ (#not-is? "Nullable" "NonNull" "Nonnull" "NotNull" "SuppressWarnings")))))
  @revealed
; They also bind the plain parameters of an annotated method, and of the constructors of an annotated class.
(method_declaration parameters: (_) @revealed
  (modifiers (_ name: (_ (#not-match? "^(Override|Deprecated|SuppressWarnings|SafeVarargs|Nullable|No[nt][Nn]ull"
                                      "|VisibleForTesting|CanIgnoreReturnValue|CheckReturnValue|\w*Test)$")))))
(constructor_declaration parameters: (_) @revealed (modifiers (_ name: (_ (#not-is? "Deprecated" "SuppressWarnings")))))
(class_declaration (modifiers (_ name: (_ (#not-is? "Deprecated" "SuppressWarnings"))))
  body: (_ (constructor_declaration parameters: (_) @revealed)))
(method_declaration name: (_ (#is? "toString" "equals" "hashCode" "clone" "finalize" "main" "readObject" "writeObject"
                                   "readResolve" "writeReplace" "readObjectNoData" "suite"))) @implicit
(method_declaration parameters: (_ !(_))
  body: (_ . (return_statement [(identifier) (field_access object: (this))]) .)) @accessor
(method_declaration parameters: (_ . (_) .)
  body: (_ . (expression_statement (assignment_expression left: [(identifier) (field_access object: (this))]
                                                          "=" right: (identifier))) .)
  name: (_ (#match? "^set"))) @accessor

; Tests: JUnit 4 and 5, TestNG and jqwik by annotation; JUnit 3 by name; TestNG by class.
(modifiers (_ name: (_ (#match? "(^|\.)(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory"
                                "|RetryingTest|CartesianTest)$"))) @test @test_only)
(modifiers (_ name: (_ (#is? "Property" "Example"))) @test)
(modifiers (_ name: (_ (#match? "(^|\.)(Before|After)(Each|All|Class|Method|Suite|Test|Groups)?$|^DataProvider$")))
  @fixture)
(class_declaration superclass: (_)
  body: (_ (method_declaration type: (void_type) (modifiers "public") parameters: (_ !(_))
             name: (_ (#match? "^test"))) @test))
(class_declaration (modifiers (_ name: (_ (#is? "Test" "org.testng.annotations.Test"))))
  body: (_ (method_declaration type: (void_type) (modifiers "public" !"static")) @test))
(method_declaration name: (_ (#is? "setUp" "tearDown"))) @fixture

; Locals
(identifier) @identifier
(type_identifier) @identifier @member
[(block) (constructor_body) (for_statement) (catch_clause) (try_with_resources_statement) (switch_block)] @scope
(lambda_expression parameters: [(identifier) (inferred_parameters) @pattern]? @local) @closure
(variable_declarator value: (_) @value)
(local_variable_declaration type: (_) @typed declarator: (_ name: (_) @local) @declaration) @declaration
(enhanced_for_statement type: (_) @typed name: (_) @local value: (_) @value) @declaration @scope
[(resource type: (_) @typed name: (_) @local value: (_) @value)
 (catch_formal_parameter (catch_type) @typed name: (_) @local)
 (instanceof_expression right: (_) @typed name: (_) @local) @is.boolean (type_pattern . (_) @typed (identifier) @local)
 (record_pattern_component (identifier) @local)] @declaration
[(field_access object: (_) @receiver field: (_) @member) (element_value_pair key: (_) @member)
 (scoped_identifier (identifier) @member)]

; Calls
(this) @self
(method_invocation object: (_)? @receiver name: (_) @callee @member arguments: (_) @arguments) @call
(object_creation_expression type: (_) @callee @typed arguments: (_) @arguments) @call
(explicit_constructor_invocation constructor: (this) @callee arguments: (_) @arguments) @call
(method_reference . (_) @receiver "::" . (identifier) @callee @member) @call
(method_reference . (_) @callee "new") @call
[(assignment_expression left: (_) @written) (update_expression (_) @written)
 (method_invocation object: (identifier (#not-match? "^[A-Z].*[a-z]")) @written
   name: (_ (#is? "put" "putIfAbsent" "putAll" "computeIfAbsent" "compute" "merge" "add" "addAll" "set"
              "compareAndSet")))]
(cast_expression type: (_) @typed)
(parenthesized_expression) @wrapper
(string_literal) @is.String
(character_literal) @is.char
[(true) (false)] @is.boolean
(class_literal) @is.Class
(decimal_integer_literal) @is.int
(decimal_integer_literal (#match? "[lL]$")) @is.long
(decimal_floating_point_literal) @is.double
(decimal_floating_point_literal (#match? "[fF]$")) @is.float

; Tokens
[(line_comment) (block_comment)] @comment
(string_literal) @string @indented
(enum_body_declarations ";" @ignore)
[(class_body ";" @ignore) (interface_body ";" @ignore)]
; Formatters split a long string into a sum.
(binary_expression right: (string_literal) "+" @ignore
  left: [(string_literal) (binary_expression right: (string_literal) "+")])
