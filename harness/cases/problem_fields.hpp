// The operands of a problem as fields of a case file. One that has its default is left out.
#pragma once

#include "cases/json_fields.hpp"
#include "model/operation.hpp"

namespace warpcheck {

Problem read_problem(JsonFields& fields, const Operation& operation);
Json to_json(const Problem& problem);

}  // namespace warpcheck
