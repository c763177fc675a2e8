#include "scanner.h"

DEFINE_SCANNER(typescript)
