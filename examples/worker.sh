#!/usr/bin/env bash
# A complete worker in bash, curl and jq. It serves the workflow `Shout` on the task queue `shell`:
# an activity streams the input in capitals, word by word, and the workflow returns their number.
set -euo pipefail
N="${TAILRACE_URL:-http://127.0.0.1:7280}/api/v1/namespaces/${TAILRACE_NAMESPACE:-default}"

# Sends standard input. Every worker call may be repeated, so curl retries through a restart.
post() {
    curl -sS --fail-with-body --retry 30 --retry-delay 1 --retry-connrefused "$N/$1" -d @-
}

poll() {
    echo '{"identity": "worker.sh", "wait": "30s"}' | post "task-queues/shell/$1/poll" |
        jq -c '.tasks[]'
}

# The workflow's code: a function from its history to what should happen next.
decide() {
    jq -c '
        def find($type): first(.events[] | select(.type == $type)) // null;
        find("ActivityTaskCompleted") as $done
        | (find("ActivityTaskFailed") // find("ActivityTaskTimedOut")) as $failed
        | {task_token, commands: (
            if $done then [{type: "CompleteWorkflowExecution", result: $done.result}]
            elif $failed then [{type: "FailWorkflowExecution", failure: $failed.failure}]
            elif find("WorkflowExecutionCancelRequested") then [{type: "CancelWorkflowExecution"}]
            elif find("ActivityTaskScheduled") then []
            else [{
                type: "ScheduleActivityTask", activity_id: "shout", activity_type: "Shout",
                input: .events[0].input, start_to_close_timeout: "30s"
            }] end
        )}'
}

workflow_task() {
    if jq -e .query <<<"$1" >/dev/null; then
        jq -c '{task_token, result: .events[-1].type}' <<<"$1" | post workflow-tasks/answer
    else
        decide <<<"$1" | post workflow-tasks/complete
    fi
}

activity_task() {
    if ! jq -e '.input | strings' <<<"$1" >/dev/null; then
        jq -c '{task_token, failure: {message: "The input must be a text.", non_retryable: true}}' \
            <<<"$1" | post activity-tasks/fail
        return
    fi
    local stream appends
    stream="workflows/$(jq -r '.workflow_id | @uri' <<<"$1")/streams/output"
    # The token says who writes, and the sequence number makes a repeated append harmless.
    appends=$(jq -c '.task_token as $token | [.input | ascii_upcase | scan("\\S+")] | to_entries[]
        | {task_token: $token, sequence: .key, records: [{body: .value}]}' <<<"$1")
    while read -r append; do
        [ -z "$append" ] || post "$stream/records" <<<"$append" || return
    done <<<"$appends"
    jq -c '{task_token, result: ([.input | scan("\\S+")] | length)}' <<<"$1" |
        post activity-tasks/complete
}

# A reply that is refused means that the task is over, so the loop just polls again.
serve() {
    while true; do
        task=$(poll "$1") || sleep 1
        [ -z "$task" ] || "$2" "$task" >/dev/null || echo "A task was refused or lost." >&2
    done
}

serve workflow-tasks workflow_task &
trap 'kill $!' EXIT
serve activity-tasks activity_task
