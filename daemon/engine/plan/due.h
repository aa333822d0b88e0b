// The former names of replan_queue.h. Only tests/follow/test_orders.c uses them.
#pragma once

#include "daemon/engine/plan/replan_queue.h"

#define due replan_request
#define due_list replan_queue
#define due_choose replan_queue_select
