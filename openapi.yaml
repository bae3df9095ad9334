# Made by scripts/openapi. Do not edit.
openapi: 3.1.0
info:
  title: Tailrace
  description: 'Durable workflows and streams over HTTP/JSON and server-sent events.


    Fields are snake_case, and camelCase is read too. Durations are text like `1.5s` or `1h30m`, or a
    number of seconds. Percent-encode ids in paths, `/` included. Ignore fields, record kinds and event
    types that you do not know.'
  version: 0.2.0
paths:
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}:
    post:
      tags:
      - Workflows
      summary: Start a workflow
      description: 'An id has at most one open run. With `wait`, the answer also has the chain''s outcome.


        Needs write access.'
      operationId: StartWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StartRequest'
            example:
              input: Hello
              task_queue: chat
              workflow_type: Chat
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StartResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                started: false
                status: null
                result: any JSON value
                failure: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
    get:
      tags:
      - Workflows
      summary: Describe a run
      description: 'It shows what is pending, with each thing''s last failure.


        Needs read access.'
      operationId: DescribeWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: max_pending
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 10000
        description: List at most this many of each kind of pending thing. Failing activities come first.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WorkflowDescription'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                status: running
                task_queue: chat
                start_time: '2030-01-01T12:00:00Z'
                close_time: null
                search_attributes: {}
                problem: null
                paused: false
                summary: null
                workflow_id: chat-1
                workflow_type: Chat
                first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                memo: {}
                parent: null
                root: null
                schedule: null
                build_id: null
                priority: 0
                fairness_key: null
                limits:
                - key: key
                state_transition_count: 0
                attempt: 1
                history_length: 0
                history_bytes: 0
                new_run_id: null
                cancel_requested: false
                task_timeout: 1.5s
                run_timeout: 1.5s
                execution_timeout: 1.5s
                retry_policy: null
                cron_schedule: null
                first_task_time: null
                last_failure: null
                auto_upgrade: false
                waiting_for: null
                blocked_by: null
                pending_counts:
                  activities: 0
                  failing_activities: 0
                  timers: 0
                  children: 0
                  updates: 0
                pending_workflow_task: null
                pending_activities:
                - start_to_close_timeout: 1.5s
                  schedule_to_close_timeout: 1.5s
                  schedule_to_start_timeout: 1.5s
                  heartbeat_timeout: 1.5s
                  priority: 0
                  fairness_key: null
                  limits:
                  - key: key
                  state: backing_off
                  attempt: 1
                  next_attempt_time: null
                  started_time: null
                  last_failure: null
                  waiting_for: null
                  blocked_by: null
                  build_id: null
                  activity_id: answer-1
                  activity_type: answer
                  task_queue: chat
                  scheduled_event_id: 1
                  scheduled_time: '2030-01-01T12:00:00Z'
                  identity: null
                  heartbeat_time: null
                  heartbeat_details: any JSON value
                  cancel_requested: false
                  summary: null
                pending_timers:
                - timer_id: timer-id
                  started_event_id: 1
                  fire_time: '2030-01-01T12:00:00Z'
                  summary: null
                pending_children:
                - workflow_id: chat-1
                  workflow_type: Chat
                  run_id: null
                  initiated_event_id: 1
                  parent_close_policy: terminate
                  summary: null
                pending_updates:
                - pending-updates
                parked_reads:
                - 0
                streams:
                - stream_name: output
                  stream_id: orders
                  incarnation: null
                cursors:
                - stream_name: output
                  stream_id: orders
                  owner: null
                  incarnation: incarnation
                  start_offset: 0
                  offset: 0
                  floor: 0
                  ended: false
                channels:
                - channel: news
                  kind: independent
                  pending_counter: null
                  latest_counter: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
    delete:
      tags:
      - Workflows
      summary: Delete a run, terminating it first if it is open
      description: 'A chain''s streams go with its last run.


        Needs admin access.'
      operationId: DeleteWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/result:
    get:
      tags:
      - Workflows
      summary: Get a workflow's outcome
      description: 'It follows continue-as-new, retry, cron and reset to the end of the chain.


        Needs read access.'
      operationId: GetWorkflowExecutionResult
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
              example:
                status: running
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                result: any JSON value
                failure: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/result/sse:
    get:
      tags:
      - Workflows
      summary: Wait for a workflow's outcome, as one event
      description: Needs read access.
      operationId: GetWorkflowExecutionResultSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/Result'
              example:
                status: running
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                result: any JSON value
                failure: null
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/signal/{name}:
    post:
      tags:
      - Workflows
      summary: Send a signal
      description: 'Once acknowledged, it is handled before the chain can complete.


        Needs write access.'
      operationId: SignalWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: name
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SignalRequest'
            example:
              input:
                approved: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/signal-with-start/{name}:
    post:
      tags:
      - Workflows
      summary: Send a signal, starting the workflow first if it is not running
      description: Needs write access.
      operationId: SignalWithStartWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: name
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SignalWithStartRequest'
            example:
              signal_input: Hello
              task_queue: chat
              workflow_type: Chat
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StartResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                started: false
                status: null
                result: any JSON value
                failure: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/query/{name}:
    post:
      tags:
      - Workflows
      summary: Ask a worker about a run's state
      description: 'The answer covers every event that was acknowledged before the query. It writes nothing,
        and

        works on closed runs. With no worker it is a 503.


        Needs read access.'
      operationId: QueryWorkflow
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: name
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/QueryRequest'
            example:
              input:
                last: 10
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QueryResponse'
              example:
                result: any JSON value
                failure: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/update/{name}:
    post:
      tags:
      - Workflows
      summary: Send an update, and wait for its answer
      description: 'If `wait` runs out, the stage is still `requested`: ask again by `update_id`.


        Needs write access.'
      operationId: UpdateWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: name
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UpdateRequest'
            example:
              input: Hello
              update_id: turn-1
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UpdateResponse'
              example:
                result: any JSON value
                failure: null
                update_id: update-id
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                stage: requested
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/update-with-start/{name}:
    post:
      tags:
      - Workflows
      summary: Send an update, starting the workflow first if it is not running, and wait for its answer
      description: 'The start and the update are stored together or not at all.


        Needs write access.'
      operationId: UpdateWithStartWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: name
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UpdateWithStartRequest'
            example:
              workflow_type: Chat
              task_queue: chat
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UpdateWithStartResponse'
              example:
                result: any JSON value
                failure: null
                update_id: update-id
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                stage: requested
                first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                started: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/updates/{update_id}:
    get:
      tags:
      - Workflows
      summary: Get an update's stage and answer
      description: Needs read access.
      operationId: PollWorkflowExecutionUpdate
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: update_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: update-id
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UpdateResponse'
              example:
                result: any JSON value
                failure: null
                update_id: update-id
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                stage: requested
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/updates/{update_id}/sse:
    get:
      tags:
      - Workflows
      summary: Wait for an update's answer, as one event
      description: Needs read access.
      operationId: PollWorkflowExecutionUpdateSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: update_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: update-id
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/UpdateResponse'
              example:
                result: any JSON value
                failure: null
                update_id: update-id
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                stage: requested
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/cancel:
    post:
      tags:
      - Workflows
      summary: Ask a workflow to cancel
      description: 'Its code decides how, and whether, it stops.


        Needs write access.'
      operationId: RequestCancelWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StopRequest'
            example:
              reason: The customer left.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/terminate:
    post:
      tags:
      - Workflows
      summary: End a workflow at once, without running its code
      description: Needs write access.
      operationId: TerminateWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StopRequest'
            example:
              reason: The customer left.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/reset:
    post:
      tags:
      - Workflows
      summary: Run a workflow again from one of its workflow tasks
      description: 'The new run joins the chain. Later signals are applied again, and later output is
        withdrawn.

        It terminates the id''s current run, even if that belongs to a later chain.


        Needs write access.'
      operationId: ResetWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ResetRequest'
            example:
              workflow_task_finish_event_id: 1
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/starts/sse:
    post:
      tags:
      - Workflows
      summary: Start many workflows in one call
      description: 'Each is handled as its own call would be, counts against the quotas, and succeeds
        or fails by

        itself. Its event comes as soon as it has an answer, so one that waits holds up no other.


        Needs write access.'
      operationId: StartWorkflowExecutionsSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Starts'
            example:
              starts:
              - start:
                  task_queue: chat
                  workflow_type: Chat
                workflow_id: chat-1
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/StartResult'
              example:
                index: 0
                started: null
                error: null
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/pause:
    post:
      tags:
      - Workflows
      summary: Hold back a run's workflow tasks and activities
      description: 'What is running goes on. Signals and timers are still recorded.


        Needs write access.'
      operationId: PauseWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MendRequest'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/resume:
    post:
      tags:
      - Workflows
      summary: Let a paused run go on
      description: Needs write access.
      operationId: ResumeWorkflowExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MendRequest'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/retry-now:
    post:
      tags:
      - Workflows
      summary: End the backoff of a run's workflow task and activities, or of one activity
      description: Needs write access.
      operationId: RetryWorkflowExecutionNow
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RetryNowRequest'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RetryNowResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                retried: 0
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/move-build:
    post:
      tags:
      - Workflows
      summary: Pin a run to another build, whose code must be able to replay its history
      description: Needs write access.
      operationId: MoveWorkflowExecutionBuild
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveBuildRequest'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/history:
    get:
      tags:
      - Workflows
      summary: Read a page of a run's history
      description: 'With `include_records`, the stream records that its events consumed come with it.


        Needs read access.'
      operationId: GetWorkflowExecutionHistory
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: from_event_id
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: include_records
        in: query
        required: false
        schema:
          type: boolean
          default: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HistoryResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                events:
                - event_id: 1
                  type: WorkflowExecutionStarted
                  event_time: '2030-01-01T12:00:00Z'
                  workflow_type: Chat
                  task_queue: chat
                  run_timeout: 1.5s
                  task_timeout: 1.5s
                  execution_timeout: 1.5s
                  retry_policy: null
                  cron_schedule: null
                  search_attributes: {}
                  input: any JSON value
                  workflow_id: chat-1
                  original_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  memo: {}
                  attempt: 1
                  start_delay: 1.5s
                  parent: null
                  initiator: null
                  continued_run_id: null
                  continued_failure: null
                  last_completion_result: any JSON value
                  cursors:
                  - stream_name: output
                    stream_id: orders
                    owner: null
                    incarnation: incarnation
                    from_offset: 0
                stream_slices:
                - stream_name: output
                  stream_id: orders
                  owner: null
                  incarnation: incarnation
                  from_offset: 0
                  to_offset: 0
                  done: false
                  event_id: null
                  records:
                  - offset: 0
                    kind: data
                    time: '2030-01-01T12:00:00Z'
                    body: any JSON value
                    topic: tokens
                    metadata: null
                    producer_id: null
                    attempt: 1
                    writer: 1
                next_event_id: 1
                has_more: false
                done: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/history/sse:
    get:
      tags:
      - Workflows
      summary: Follow a run's history to its close
      description: 'An event''s SSE id is `<event_id>-<run_id>`, so a reconnect stays with its run. With

        `include_records`, an event that consumed records carries them as `stream_slices`.


        Needs read access.'
      operationId: GetWorkflowExecutionHistorySse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: from_event_id
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: include_records
        in: query
        required: false
        schema:
          type: boolean
          default: false
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/HistoryEvent'
              example:
                event_id: 1
                type: WorkflowExecutionStarted
                event_time: '2030-01-01T12:00:00Z'
                workflow_type: Chat
                task_queue: chat
                run_timeout: 1.5s
                task_timeout: 1.5s
                execution_timeout: 1.5s
                retry_policy: null
                cron_schedule: null
                search_attributes: {}
                input: any JSON value
                workflow_id: chat-1
                original_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                memo: {}
                attempt: 1
                start_delay: 1.5s
                parent: null
                initiator: null
                continued_run_id: null
                continued_failure: null
                last_completion_result: any JSON value
                cursors:
                - stream_name: output
                  stream_id: orders
                  owner: null
                  incarnation: incarnation
                  from_offset: 0
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}:
    post:
      tags:
      - Activities
      summary: Start a standalone activity
      description: 'It has the attempts and timeouts of any activity, its own result, and streams of its
        own.


        Needs write access.'
      operationId: StartActivityExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StartActivityRequest'
            example:
              activity_type: answer
              input: Hello
              start_to_close_timeout: 1m
              task_queue: chat
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StartResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                started: false
                status: null
                result: any JSON value
                failure: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
    get:
      tags:
      - Activities
      summary: Describe a standalone activity
      description: Needs read access.
      operationId: DescribeActivityExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ActivityDescription'
              example:
                start_to_close_timeout: 1.5s
                schedule_to_close_timeout: 1.5s
                schedule_to_start_timeout: 1.5s
                heartbeat_timeout: 1.5s
                priority: 0
                fairness_key: null
                limits:
                - key: key
                state: backing_off
                attempt: 1
                next_attempt_time: null
                started_time: null
                last_failure: null
                waiting_for: null
                blocked_by: null
                build_id: null
                activity_id: answer-1
                activity_type: answer
                task_queue: chat
                scheduled_event_id: 1
                scheduled_time: '2030-01-01T12:00:00Z'
                identity: null
                heartbeat_time: null
                heartbeat_details: any JSON value
                cancel_requested: false
                summary: null
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                status: running
                start_time: '2030-01-01T12:00:00Z'
                close_time: null
                search_attributes: {}
                problem: null
                paused: false
                state_transition_count: 0
                retry_policy: null
                streams:
                - stream_name: output
                  stream_id: orders
                  incarnation: null
                input: any JSON value
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
    delete:
      tags:
      - Activities
      summary: Delete a standalone activity and its streams, terminating it first if it is open
      description: Needs admin access.
      operationId: DeleteActivityExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/result:
    get:
      tags:
      - Activities
      summary: Get a standalone activity's outcome
      description: Needs read access.
      operationId: GetActivityExecutionResult
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
              example:
                status: running
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                result: any JSON value
                failure: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/result/sse:
    get:
      tags:
      - Activities
      summary: Wait for a standalone activity's outcome, as one event
      description: Needs read access.
      operationId: GetActivityExecutionResultSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/Result'
              example:
                status: running
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                result: any JSON value
                failure: null
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/cancel:
    post:
      tags:
      - Activities
      summary: Ask a standalone activity to cancel
      description: 'A running attempt learns of it from its heartbeat''s answer.


        Needs write access.'
      operationId: RequestCancelActivityExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StopRequest'
            example:
              reason: The customer left.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/terminate:
    post:
      tags:
      - Activities
      summary: End a standalone activity at once
      description: Needs write access.
      operationId: TerminateActivityExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StopRequest'
            example:
              reason: The customer left.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/pause:
    post:
      tags:
      - Activities
      summary: Hold back a standalone activity's next attempt. One that is running goes on
      description: Needs write access.
      operationId: PauseActivityExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MendRequest'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/resume:
    post:
      tags:
      - Activities
      summary: Let a paused standalone activity go on
      description: Needs write access.
      operationId: ResumeActivityExecution
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MendRequest'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/retry-now:
    post:
      tags:
      - Activities
      summary: End a standalone activity's backoff
      description: Needs write access.
      operationId: RetryActivityExecutionNow
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MendRequest'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RetryNowResponse'
              example:
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                retried: 0
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows:
    get:
      tags:
      - Lists
      summary: List workflows' runs, newest first
      description: 'The filter takes `WorkflowId`, `RunId`, `WorkflowType`, `TaskQueue`, `ExecutionStatus`,

        `StartTime`, `CloseTime` and search attributes, as in

        `WorkflowType = ''Order'' AND ExecutionStatus IN (''failed'', ''timed_out'')`.


        Needs read access.'
      operationId: ListWorkflowExecutions
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      - name: query
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
          default: ''
        description: 'A filter: comparisons of fields with values, joined by AND, OR and NOT.'
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WorkflowList'
              example:
                executions:
                - run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  status: running
                  task_queue: chat
                  start_time: '2030-01-01T12:00:00Z'
                  close_time: null
                  search_attributes: {}
                  problem: null
                  paused: false
                  summary: null
                  workflow_id: chat-1
                  workflow_type: Chat
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  memo: {}
                  parent: null
                  root: null
                  schedule: null
                  build_id: null
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflow-count:
    get:
      tags:
      - Lists
      summary: Count the runs that the same filter would list
      description: Needs read access.
      operationId: CountWorkflowExecutions
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: query
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
          default: ''
        description: 'A filter: comparisons of fields with values, joined by AND, OR and NOT.'
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WorkflowCount'
              example:
                count: 0
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities:
    get:
      tags:
      - Lists
      summary: List standalone activities, newest first
      description: 'The filter is that of workflows, with `ActivityId` and `ActivityType`.


        Needs read access.'
      operationId: ListActivityExecutions
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      - name: query
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
          default: ''
        description: 'A filter: comparisons of fields with values, joined by AND, OR and NOT.'
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ActivityList'
              example:
                executions:
                - run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  status: running
                  task_queue: chat
                  start_time: '2030-01-01T12:00:00Z'
                  close_time: null
                  search_attributes: {}
                  problem: null
                  paused: false
                  summary: null
                  activity_id: answer-1
                  activity_type: answer
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/task-queues:
    get:
      tags:
      - Lists
      summary: List the task queues that have a backlog or recent pollers, by name
      description: Needs read access.
      operationId: ListTaskQueues
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskQueueList'
              example:
                task_queues:
                - task_queue: chat
                  backlog_count: 0
                  backlog_age: 1.5s
                  backlogs:
                  - kind: workflow
                    count: 0
                    age: 1.5s
                  pollers:
                  - kind: workflow
                    identity: null
                    last_poll_time: '2030-01-01T12:00:00Z'
                    active: false
                    build_id: null
                  current: null
                  ramp: null
                  builds:
                  - build_id: build-id
                    workers: 0
                    open_runs: 0
                    drained: false
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/task-queues/{task_queue}:
    get:
      tags:
      - Lists
      summary: Describe a task queue's backlog, recent pollers and builds
      description: 'A queue needs no creating, so one that was never used is simply empty.


        Needs read access.'
      operationId: DescribeTaskQueue
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: task_queue
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskQueueDescription'
              example:
                task_queue: chat
                backlog_count: 0
                backlog_age: 1.5s
                backlogs:
                - kind: workflow
                  count: 0
                  age: 1.5s
                pollers:
                - kind: workflow
                  identity: null
                  last_poll_time: '2030-01-01T12:00:00Z'
                  active: false
                  build_id: null
                current: null
                ramp: null
                builds:
                - build_id: build-id
                  workers: 0
                  open_runs: 0
                  drained: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/task-queues/{task_queue}/builds:
    post:
      tags:
      - Lists
      summary: Choose the builds that a task queue sends new runs to
      description: 'Runs that are pinned stay where they are.


        Needs admin access.'
      operationId: SetTaskQueueBuilds
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: task_queue
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BuildRouting'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskQueueDescription'
              example:
                task_queue: chat
                backlog_count: 0
                backlog_age: 1.5s
                backlogs:
                - kind: workflow
                  count: 0
                  age: 1.5s
                pollers:
                - kind: workflow
                  identity: null
                  last_poll_time: '2030-01-01T12:00:00Z'
                  active: false
                  build_id: null
                current: null
                ramp: null
                builds:
                - build_id: build-id
                  workers: 0
                  open_runs: 0
                  drained: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/schedules/{schedule_id}:
    post:
      tags:
      - Schedules
      summary: Create a schedule
      description: 'It starts its `action` once at each time of its `spec`, under a workflow id that holds
        the time.


        Needs write access.'
      operationId: CreateSchedule
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: schedule-id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CreateScheduleRequest'
            example:
              action:
                task_queue: reports
                workflow_type: Report
              spec:
                cron:
                - 30 2 * * *
                time_zone: America/New_York
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleDescription'
              example:
                spec: {}
                overlap: skip
                catch_up_window: 1.5s
                pause_on_failure: false
                paused: false
                note: null
                remaining_actions: null
                schedule_id: schedule-id
                workflow_type: Chat
                task_queue: chat
                create_time: '2030-01-01T12:00:00Z'
                update_time: '2030-01-01T12:00:00Z'
                next_times:
                - '2030-01-01T12:00:00Z'
                recent_runs:
                - nominal_time: '2030-01-01T12:00:00Z'
                  start_time: '2030-01-01T12:00:00Z'
                  workflow_id: chat-1
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  cause: spec
                  status: running
                run_count: 0
                skipped_count: 0
                waiting_count: 0
                action:
                  workflow_type: Chat
                  task_queue: chat
                running:
                - nominal_time: '2030-01-01T12:00:00Z'
                  start_time: '2030-01-01T12:00:00Z'
                  workflow_id: chat-1
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  cause: spec
                  status: running
                skipped:
                - reason: overlap
                  first_time: '2030-01-01T12:00:00Z'
                  last_time: '2030-01-01T12:00:00Z'
                  count: 0
                  message: null
                backfills:
                - next_time: '2030-01-01T12:00:00Z'
                  end_time: '2030-01-01T12:00:00Z'
                  overlap: skip
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
    get:
      tags:
      - Schedules
      summary: Describe a schedule, with its next times, its recent runs and what it skipped
      description: Needs read access.
      operationId: DescribeSchedule
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: schedule-id
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleDescription'
              example:
                spec: {}
                overlap: skip
                catch_up_window: 1.5s
                pause_on_failure: false
                paused: false
                note: null
                remaining_actions: null
                schedule_id: schedule-id
                workflow_type: Chat
                task_queue: chat
                create_time: '2030-01-01T12:00:00Z'
                update_time: '2030-01-01T12:00:00Z'
                next_times:
                - '2030-01-01T12:00:00Z'
                recent_runs:
                - nominal_time: '2030-01-01T12:00:00Z'
                  start_time: '2030-01-01T12:00:00Z'
                  workflow_id: chat-1
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  cause: spec
                  status: running
                run_count: 0
                skipped_count: 0
                waiting_count: 0
                action:
                  workflow_type: Chat
                  task_queue: chat
                running:
                - nominal_time: '2030-01-01T12:00:00Z'
                  start_time: '2030-01-01T12:00:00Z'
                  workflow_id: chat-1
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  cause: spec
                  status: running
                skipped:
                - reason: overlap
                  first_time: '2030-01-01T12:00:00Z'
                  last_time: '2030-01-01T12:00:00Z'
                  count: 0
                  message: null
                backfills:
                - next_time: '2030-01-01T12:00:00Z'
                  end_time: '2030-01-01T12:00:00Z'
                  overlap: skip
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
    patch:
      tags:
      - Schedules
      summary: Change a schedule. Runs that have started are left as they are
      description: Needs write access.
      operationId: UpdateSchedule
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: schedule-id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UpdateScheduleRequest'
            example:
              overlap: buffer_one
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleDescription'
              example:
                spec: {}
                overlap: skip
                catch_up_window: 1.5s
                pause_on_failure: false
                paused: false
                note: null
                remaining_actions: null
                schedule_id: schedule-id
                workflow_type: Chat
                task_queue: chat
                create_time: '2030-01-01T12:00:00Z'
                update_time: '2030-01-01T12:00:00Z'
                next_times:
                - '2030-01-01T12:00:00Z'
                recent_runs:
                - nominal_time: '2030-01-01T12:00:00Z'
                  start_time: '2030-01-01T12:00:00Z'
                  workflow_id: chat-1
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  cause: spec
                  status: running
                run_count: 0
                skipped_count: 0
                waiting_count: 0
                action:
                  workflow_type: Chat
                  task_queue: chat
                running:
                - nominal_time: '2030-01-01T12:00:00Z'
                  start_time: '2030-01-01T12:00:00Z'
                  workflow_id: chat-1
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  cause: spec
                  status: running
                skipped:
                - reason: overlap
                  first_time: '2030-01-01T12:00:00Z'
                  last_time: '2030-01-01T12:00:00Z'
                  count: 0
                  message: null
                backfills:
                - next_time: '2030-01-01T12:00:00Z'
                  end_time: '2030-01-01T12:00:00Z'
                  overlap: skip
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
    delete:
      tags:
      - Schedules
      summary: Delete a schedule, with its record of the times that have fired. Its runs go on
      description: Needs admin access.
      operationId: DeleteSchedule
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: schedule-id
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/schedules:
    get:
      tags:
      - Schedules
      summary: List schedules, by id
      description: Needs read access.
      operationId: ListSchedules
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleList'
              example:
                schedules:
                - spec: {}
                  overlap: skip
                  catch_up_window: 1.5s
                  pause_on_failure: false
                  paused: false
                  note: null
                  remaining_actions: null
                  schedule_id: schedule-id
                  workflow_type: Chat
                  task_queue: chat
                  create_time: '2030-01-01T12:00:00Z'
                  update_time: '2030-01-01T12:00:00Z'
                  next_times:
                  - '2030-01-01T12:00:00Z'
                  recent_runs:
                  - nominal_time: '2030-01-01T12:00:00Z'
                    start_time: '2030-01-01T12:00:00Z'
                    workflow_id: chat-1
                    first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                    cause: spec
                    status: running
                  run_count: 0
                  skipped_count: 0
                  waiting_count: 0
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/schedules/{schedule_id}/pause:
    post:
      tags:
      - Schedules
      summary: Pause a schedule. Triggers and backfills still work
      description: Needs write access.
      operationId: PauseSchedule
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: schedule-id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NoteRequest'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleDescription'
              example:
                spec: {}
                overlap: skip
                catch_up_window: 1.5s
                pause_on_failure: false
                paused: false
                note: null
                remaining_actions: null
                schedule_id: schedule-id
                workflow_type: Chat
                task_queue: chat
                create_time: '2030-01-01T12:00:00Z'
                update_time: '2030-01-01T12:00:00Z'
                next_times:
                - '2030-01-01T12:00:00Z'
                recent_runs:
                - nominal_time: '2030-01-01T12:00:00Z'
                  start_time: '2030-01-01T12:00:00Z'
                  workflow_id: chat-1
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  cause: spec
                  status: running
                run_count: 0
                skipped_count: 0
                waiting_count: 0
                action:
                  workflow_type: Chat
                  task_queue: chat
                running:
                - nominal_time: '2030-01-01T12:00:00Z'
                  start_time: '2030-01-01T12:00:00Z'
                  workflow_id: chat-1
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  cause: spec
                  status: running
                skipped:
                - reason: overlap
                  first_time: '2030-01-01T12:00:00Z'
                  last_time: '2030-01-01T12:00:00Z'
                  count: 0
                  message: null
                backfills:
                - next_time: '2030-01-01T12:00:00Z'
                  end_time: '2030-01-01T12:00:00Z'
                  overlap: skip
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/schedules/{schedule_id}/resume:
    post:
      tags:
      - Schedules
      summary: Resume a schedule. The times that passed meanwhile are skipped, and can be backfilled
      description: Needs write access.
      operationId: ResumeSchedule
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: schedule-id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NoteRequest'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleDescription'
              example:
                spec: {}
                overlap: skip
                catch_up_window: 1.5s
                pause_on_failure: false
                paused: false
                note: null
                remaining_actions: null
                schedule_id: schedule-id
                workflow_type: Chat
                task_queue: chat
                create_time: '2030-01-01T12:00:00Z'
                update_time: '2030-01-01T12:00:00Z'
                next_times:
                - '2030-01-01T12:00:00Z'
                recent_runs:
                - nominal_time: '2030-01-01T12:00:00Z'
                  start_time: '2030-01-01T12:00:00Z'
                  workflow_id: chat-1
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  cause: spec
                  status: running
                run_count: 0
                skipped_count: 0
                waiting_count: 0
                action:
                  workflow_type: Chat
                  task_queue: chat
                running:
                - nominal_time: '2030-01-01T12:00:00Z'
                  start_time: '2030-01-01T12:00:00Z'
                  workflow_id: chat-1
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  cause: spec
                  status: running
                skipped:
                - reason: overlap
                  first_time: '2030-01-01T12:00:00Z'
                  last_time: '2030-01-01T12:00:00Z'
                  count: 0
                  message: null
                backfills:
                - next_time: '2030-01-01T12:00:00Z'
                  end_time: '2030-01-01T12:00:00Z'
                  overlap: skip
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/schedules/{schedule_id}/trigger:
    post:
      tags:
      - Schedules
      summary: Fire a schedule now, beside its own times
      description: Needs write access.
      operationId: TriggerSchedule
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: schedule-id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TriggerRequest'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TriggerResponse'
              example:
                outcome: started
                nominal_time: '2030-01-01T12:00:00Z'
                workflow_id: chat-1
                run_id: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/schedules/{schedule_id}/backfill:
    post:
      tags:
      - Schedules
      summary: Fire the times of a past range that have not fired, in order, in the background
      description: Needs write access.
      operationId: BackfillSchedule
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: schedule-id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BackfillRequest'
            example:
              end_time: '2024-03-02T00:00:00Z'
              start_time: '2024-03-01T00:00:00Z'
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BackfillResponse'
              example:
                count: 0
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
    delete:
      tags:
      - Schedules
      summary: Stop a schedule's backfills. Runs that have started go on
      description: Needs write access.
      operationId: StopScheduleBackfills
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: schedule_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: schedule-id
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/batches/{batch_id}:
    post:
      tags:
      - Batches
      summary: Apply an action to every run that matches a filter now, once each, in the background
      description: 'It needs the access of the action''s own call, so `delete` needs `admin`.


        Needs write access.'
      operationId: StartBatchOperation
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: batch_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: batch-id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StartBatchRequest'
            example:
              action: retry_now
              query: TailraceProblem IS NOT NULL
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StartBatchResponse'
              example:
                count: 0
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: visibility
      security:
      - bearer: []
      - {}
    get:
      tags:
      - Batches
      summary: Describe a batch's progress, with its first failures
      description: Needs read access.
      operationId: DescribeBatchOperation
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: batch_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: batch-id
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: Wait this long for the batch to end.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchDescription'
              example:
                action: cancel
                query: query
                kind: workflow
                reason: null
                max_per_second: null
                signal_name: null
                reset_to: null
                build_id: null
                batch_id: batch-id
                status: running
                count: 0
                done: 0
                failed: 0
                skipped: 0
                failures:
                - id: id
                  run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  reason: reason
                  message: message
                start_time: '2030-01-01T12:00:00Z'
                close_time: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/batches:
    get:
      tags:
      - Batches
      summary: List batches, newest first. One that has ended is kept for the namespace's retention
      description: Needs read access.
      operationId: ListBatchOperations
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchList'
              example:
                batches:
                - action: cancel
                  query: query
                  kind: workflow
                  reason: null
                  max_per_second: null
                  signal_name: null
                  reset_to: null
                  build_id: null
                  batch_id: batch-id
                  status: running
                  count: 0
                  done: 0
                  failed: 0
                  skipped: 0
                  failures:
                  - id: id
                    run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                    reason: reason
                    message: message
                  start_time: '2030-01-01T12:00:00Z'
                  close_time: null
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/batches/{batch_id}/stop:
    post:
      tags:
      - Batches
      summary: Stop a batch. What it has done stays done, and it acts on no run after the answer
      description: Needs write access.
      operationId: StopBatchOperation
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: batch_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: batch-id
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchDescription'
              example:
                action: cancel
                query: query
                kind: workflow
                reason: null
                max_per_second: null
                signal_name: null
                reset_to: null
                build_id: null
                batch_id: batch-id
                status: running
                count: 0
                done: 0
                failed: 0
                skipped: 0
                failures:
                - id: id
                  run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  reason: reason
                  message: message
                start_time: '2030-01-01T12:00:00Z'
                close_time: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/limits:
    get:
      tags:
      - Limits
      summary: List the limits that have work, recent starts or an override, by key
      description: Needs read access.
      operationId: ListLimits
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LimitList'
              example:
                limits:
                - key: key
                  concurrency: null
                  rate: null
                  period: 1.5s
                  overridden: false
                  paused_until: null
                  running: 0
                  waiting: 0
                  recent_starts: 0
                  full: false
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/limits/{key}:
    get:
      tags:
      - Limits
      summary: Describe a limit
      description: 'A key needs no creating, so one that is not in use has nothing running or waiting.


        Needs read access.'
      operationId: DescribeLimit
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: key
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: key
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LimitDescription'
              example:
                key: key
                concurrency: null
                rate: null
                period: 1.5s
                overridden: false
                paused_until: null
                running: 0
                waiting: 0
                recent_starts: 0
                full: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
    post:
      tags:
      - Limits
      summary: Override a limit's numbers, or pause it
      description: 'It applies at once, also to work that is already waiting.


        Needs admin access.'
      operationId: OverrideLimit
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: key
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: key
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/OverrideLimitRequest'
            example: {}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LimitDescription'
              example:
                key: key
                concurrency: null
                rate: null
                period: 1.5s
                overridden: false
                paused_until: null
                running: 0
                waiting: 0
                recent_starts: 0
                full: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
    delete:
      tags:
      - Limits
      summary: Remove a limit's override and its pause
      description: Needs admin access.
      operationId: RemoveLimitOverride
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: key
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: key
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LimitDescription'
              example:
                key: key
                concurrency: null
                rate: null
                period: 1.5s
                overridden: false
                paused_until: null
                running: 0
                waiting: 0
                recent_starts: 0
                full: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/task-queues/{task_queue}/workflow-tasks/poll:
    post:
      tags:
      - Workers
      summary: Take workflow tasks and queries
      description: Needs write access.
      operationId: PollWorkflowTaskQueue
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: task_queue
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WorkflowPollRequest'
            example:
              identity: worker-1
              wait: 30s
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WorkflowTasks'
              example:
                tasks:
                - task_token: task-token
                  workflow_id: chat-1
                  run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  workflow_type: Chat
                  attempt: 1
                  task_timeout: 1.5s
                  previous_started_event_id: 1
                  previous_started_time: null
                  started_event_id: 1
                  history_bytes: 0
                  continue_as_new_suggested: false
                  query: null
                  events:
                  - event_id: 1
                    type: WorkflowExecutionStarted
                    event_time: '2030-01-01T12:00:00Z'
                    workflow_type: Chat
                    task_queue: chat
                    run_timeout: 1.5s
                    task_timeout: 1.5s
                    execution_timeout: 1.5s
                    retry_policy: null
                    cron_schedule: null
                    search_attributes: {}
                    input: any JSON value
                    workflow_id: chat-1
                    original_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                    first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                    memo: {}
                    attempt: 1
                    start_delay: 1.5s
                    parent: null
                    initiator: null
                    continued_run_id: null
                    continued_failure: null
                    last_completion_result: any JSON value
                    cursors:
                    - stream_name: output
                      stream_id: orders
                      owner: null
                      incarnation: incarnation
                      from_offset: 0
                  next_event_id: null
                  stream_slices:
                  - stream_name: output
                    stream_id: orders
                    owner: null
                    incarnation: incarnation
                    from_offset: 0
                    to_offset: 0
                    done: false
                    event_id: null
                    records:
                    - offset: 0
                      kind: data
                      time: '2030-01-01T12:00:00Z'
                      body: any JSON value
                      topic: tokens
                      metadata: null
                      producer_id: null
                      attempt: 1
                      writer: 1
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/task-queues/{task_queue}/workflow-tasks/poll/sse:
    post:
      tags:
      - Workers
      summary: Take workflow tasks and queries as they come, until `max_tasks`
      description: Needs write access.
      operationId: PollWorkflowTaskQueueSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: task_queue
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WorkflowPollRequest'
            example:
              identity: worker-1
              wait: 30s
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/WorkflowTask'
              example:
                task_token: task-token
                workflow_id: chat-1
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                workflow_type: Chat
                attempt: 1
                task_timeout: 1.5s
                previous_started_event_id: 1
                previous_started_time: null
                started_event_id: 1
                history_bytes: 0
                continue_as_new_suggested: false
                query: null
                events:
                - event_id: 1
                  type: WorkflowExecutionStarted
                  event_time: '2030-01-01T12:00:00Z'
                  workflow_type: Chat
                  task_queue: chat
                  run_timeout: 1.5s
                  task_timeout: 1.5s
                  execution_timeout: 1.5s
                  retry_policy: null
                  cron_schedule: null
                  search_attributes: {}
                  input: any JSON value
                  workflow_id: chat-1
                  original_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  memo: {}
                  attempt: 1
                  start_delay: 1.5s
                  parent: null
                  initiator: null
                  continued_run_id: null
                  continued_failure: null
                  last_completion_result: any JSON value
                  cursors:
                  - stream_name: output
                    stream_id: orders
                    owner: null
                    incarnation: incarnation
                    from_offset: 0
                next_event_id: null
                stream_slices:
                - stream_name: output
                  stream_id: orders
                  owner: null
                  incarnation: incarnation
                  from_offset: 0
                  to_offset: 0
                  done: false
                  event_id: null
                  records:
                  - offset: 0
                    kind: data
                    time: '2030-01-01T12:00:00Z'
                    body: any JSON value
                    topic: tokens
                    metadata: null
                    producer_id: null
                    attempt: 1
                    writer: 1
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/task-queues/{task_queue}/activity-tasks/poll:
    post:
      tags:
      - Workers
      summary: Take activity tasks
      description: Needs write access.
      operationId: PollActivityTaskQueue
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: task_queue
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PollRequest'
            example:
              identity: worker-1
              wait: 30s
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ActivityTasks'
              example:
                tasks:
                - start_to_close_timeout: 1.5s
                  schedule_to_close_timeout: 1.5s
                  schedule_to_start_timeout: 1.5s
                  heartbeat_timeout: 1.5s
                  task_token: task-token
                  workflow_id: chat-1
                  run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  activity_id: answer-1
                  activity_type: answer
                  workflow_type: Chat
                  task_queue: chat
                  input: any JSON value
                  attempt: 1
                  attempt_time: null
                  heartbeat_details: any JSON value
                  scheduled_time: '2030-01-01T12:00:00Z'
                  started_time: '2030-01-01T12:00:00Z'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/task-queues/{task_queue}/activity-tasks/poll/sse:
    post:
      tags:
      - Workers
      summary: Take activity tasks as they come, until `max_tasks`
      description: Needs write access.
      operationId: PollActivityTaskQueueSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: task_queue
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PollRequest'
            example:
              identity: worker-1
              wait: 30s
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/ActivityTask'
              example:
                start_to_close_timeout: 1.5s
                schedule_to_close_timeout: 1.5s
                schedule_to_start_timeout: 1.5s
                heartbeat_timeout: 1.5s
                task_token: task-token
                workflow_id: chat-1
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                activity_id: answer-1
                activity_type: answer
                workflow_type: Chat
                task_queue: chat
                input: any JSON value
                attempt: 1
                attempt_time: null
                heartbeat_details: any JSON value
                scheduled_time: '2030-01-01T12:00:00Z'
                started_time: '2030-01-01T12:00:00Z'
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflow-tasks/complete:
    post:
      tags:
      - Workers
      summary: Complete a workflow task with its commands
      description: 'They commit together or not at all. A malformed command fails the task, and is named.


        Needs write access.'
      operationId: RespondWorkflowTaskCompleted
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CompleteWorkflowTask'
            example:
              commands:
              - result: done
                type: CompleteWorkflowExecution
              task_token: task-token
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflow-tasks/fail:
    post:
      tags:
      - Workers
      summary: Fail a workflow task
      description: 'The run is unharmed: the task is retried, at once the first time and then with a backoff.


        Needs write access.'
      operationId: RespondWorkflowTaskFailed
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FailWorkflowTask'
            example:
              task_token: task-token
              failure:
                message: The card was declined.
                type: PaymentError
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflow-tasks/heartbeat:
    post:
      tags:
      - Workers
      summary: Renew a workflow task's timeout, for up to 30 minutes in all
      description: Needs write access.
      operationId: RecordWorkflowTaskHeartbeat
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TaskReply'
            example:
              task_token: task-token
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflow-tasks/answer:
    post:
      tags:
      - Workers
      summary: Answer a query
      description: Needs write access.
      operationId: RespondQueryTaskCompleted
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AnswerQuery'
            example:
              result: 42
              task_token: task-token
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activity-tasks/complete:
    post:
      tags:
      - Workers
      summary: Complete an activity with its result
      description: Needs write access.
      operationId: RespondActivityTaskCompleted
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CompleteActivityTask'
            example:
              result: Hello
              task_token: task-token
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activity-tasks/fail:
    post:
      tags:
      - Workers
      summary: Fail an activity's attempt. Its retry policy decides what follows
      description: Needs write access.
      operationId: RespondActivityTaskFailed
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FailActivityTask'
            example:
              task_token: task-token
              failure:
                message: The card was declined.
                type: PaymentError
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activity-tasks/cancel:
    post:
      tags:
      - Workers
      summary: Confirm that an activity has stopped, after it was asked to cancel
      description: Needs write access.
      operationId: RespondActivityTaskCanceled
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ActivityDetails'
            example:
              task_token: task-token
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activity-tasks/heartbeat:
    post:
      tags:
      - Workers
      summary: Show that an attempt is alive, and leave details for the next one
      description: Needs write access.
      operationId: RecordActivityTaskHeartbeat
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ActivityDetails'
            example:
              task_token: task-token
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HeartbeatResponse'
              example:
                cancel_requested: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/tasks/complete:
    post:
      tags:
      - Workers
      summary: Complete many tasks in one call
      description: 'Each is handled as its own call would be, and succeeds or fails by itself.


        Needs write access.'
      operationId: RespondTasksCompleted
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Replies'
            example:
              activity_tasks:
              - result: Hello
                task_token: task-token
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RepliesResponse'
              example:
                errors:
                - code: code
                  reason: reason
                  message: message
                  details: {}
                  status: 0
                  task_token: task-token
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/streams/{stream_id}:
    post:
      tags:
      - Streams
      summary: Create a standalone stream
      description: 'Creating it again with the same lifecycle succeeds, with `created` false.


        Needs write access.'
      operationId: CreateStream
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CreateStreamRequest'
            example:
              lifecycle:
                max_items: 100000
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CreateStreamResponse'
              example:
                incarnation: incarnation
                created: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
    delete:
      tags:
      - Streams
      summary: Delete a standalone stream and its records
      description: Needs admin access.
      operationId: DeleteStream
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      - name: force
        in: query
        required: false
        schema:
          type: boolean
          default: false
        description: Delete it even though workflows are reading it. Their replay will then fail.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
    get:
      tags:
      - Streams
      summary: Describe a standalone stream
      description: 'It shows the latest 1,000 producers, and the 1,000 consumers with the lowest floors.


        Needs read access.'
      operationId: DescribeStream
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StreamDescription'
              example:
                stream_id: orders
                stream_name: output
                incarnation: incarnation
                owner: null
                status: open
                base_offset: 0
                head_offset: 0
                record_count: 0
                stored_bytes: 0
                closed: false
                create_time: '2030-01-01T12:00:00Z'
                close_time: null
                expire_time: null
                lifecycle: {}
                close: null
                producers:
                - producer_id: null
                  attempt: 1
                  writer: 1
                  sequence: null
                  finished: false
                  withdrawn_from: null
                  last_append_time: null
                consumers:
                - workflow_id: chat-1
                  run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  floor: 0
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/streams/{stream_id}/records:
    post:
      tags:
      - Streams
      summary: Append records to a standalone stream
      description: 'An append is atomic. With `producer_id` and `sequence`, repeating it is safe.


        Needs write access.'
      operationId: AddMessages
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AppendRequest'
            example:
              records:
              - body: Hello
                topic: tokens
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AppendResponse'
              example:
                first_offset: 0
                next_offset: 0
                count: 0
                deduplicated: false
                cancel_requested: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
    get:
      tags:
      - Streams
      summary: Read a page of a standalone stream
      description: 'With `wait`, it waits for a record that passes the filter. Go on from `next_offset`.


        Needs read access.'
      operationId: PollMessages
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: start
        in: query
        required: false
        schema:
          enum:
          - earliest
          - tail
          type: string
      - name: last_n
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
        description: Begin at the newest n data records that match and are not withdrawn.
      - name: to_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: skip_withdrawn
        in: query
        required: false
        schema:
          type: boolean
          default: false
      - name: max_records
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: max_bytes
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 4194304
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReadResponse'
              example:
                records:
                - offset: 0
                  kind: data
                  time: '2030-01-01T12:00:00Z'
                  body: any JSON value
                  topic: tokens
                  metadata: null
                  producer_id: null
                  attempt: 1
                  writer: 1
                next_offset: 0
                base_offset: 0
                head_offset: 0
                closed: false
                done: false
                incarnation: incarnation
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams/{stream_name}/records:
    post:
      tags:
      - Streams
      summary: Append records to an owned stream, which the first append creates
      description: 'With a `task_token`, a later attempt fences the earlier ones and withdraws what they
        wrote.


        Needs write access.'
      operationId: AddWorkflowMessages
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AppendRequest'
            example:
              records:
              - body: Hello
                topic: tokens
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AppendResponse'
              example:
                first_offset: 0
                next_offset: 0
                count: 0
                deduplicated: false
                cancel_requested: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
    get:
      tags:
      - Streams
      summary: Read a page of an owned stream
      description: 'A name that was never written reads as empty, and closes when its owner ends.


        Needs read access.'
      operationId: PollWorkflowMessages
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: start
        in: query
        required: false
        schema:
          enum:
          - earliest
          - tail
          type: string
      - name: last_n
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
        description: Begin at the newest n data records that match and are not withdrawn.
      - name: to_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: skip_withdrawn
        in: query
        required: false
        schema:
          type: boolean
          default: false
      - name: max_records
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: max_bytes
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 4194304
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReadResponse'
              example:
                records:
                - offset: 0
                  kind: data
                  time: '2030-01-01T12:00:00Z'
                  body: any JSON value
                  topic: tokens
                  metadata: null
                  producer_id: null
                  attempt: 1
                  writer: 1
                next_offset: 0
                base_offset: 0
                head_offset: 0
                closed: false
                done: false
                incarnation: incarnation
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams/{stream_name}/records:
    post:
      tags:
      - Streams
      summary: Append records to an owned stream, which the first append creates
      description: 'With a `task_token`, a later attempt fences the earlier ones and withdraws what they
        wrote.


        Needs write access.'
      operationId: AddActivityMessages
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AppendRequest'
            example:
              records:
              - body: Hello
                topic: tokens
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AppendResponse'
              example:
                first_offset: 0
                next_offset: 0
                count: 0
                deduplicated: false
                cancel_requested: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
    get:
      tags:
      - Streams
      summary: Read a page of an owned stream
      description: 'A name that was never written reads as empty, and closes when its owner ends.


        Needs read access.'
      operationId: PollActivityMessages
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: start
        in: query
        required: false
        schema:
          enum:
          - earliest
          - tail
          type: string
      - name: last_n
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
        description: Begin at the newest n data records that match and are not withdrawn.
      - name: to_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: skip_withdrawn
        in: query
        required: false
        schema:
          type: boolean
          default: false
      - name: max_records
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: max_bytes
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 4194304
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReadResponse'
              example:
                records:
                - offset: 0
                  kind: data
                  time: '2030-01-01T12:00:00Z'
                  body: any JSON value
                  topic: tokens
                  metadata: null
                  producer_id: null
                  attempt: 1
                  writer: 1
                next_offset: 0
                base_offset: 0
                head_offset: 0
                closed: false
                done: false
                incarnation: incarnation
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/appends:
    post:
      tags:
      - Streams
      summary: Make many appends in one call
      description: 'Each is handled as its own call would be, counts against the quota, and succeeds or
        fails by

        itself. They are in no order, so give one producer only one of them.


        Needs write access.'
      operationId: AddMessagesToStreams
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Appends'
            example:
              appends:
              - records:
                - body: Hello
                source: streams/orders
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AppendResults'
              example:
                results:
                - appended: null
                  error: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/streams/{stream_id}/finish-writing:
    post:
      tags:
      - Streams
      summary: Fence one producer, until it comes back with a higher attempt
      description: Needs write access.
      operationId: FinishWriting
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FinishWritingRequest'
            example:
              producer_id: producer-id
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/streams/{stream_id}/close:
    post:
      tags:
      - Streams
      summary: Close a standalone stream
      description: 'A second close changes nothing, and returns the first.


        Needs write access.'
      operationId: CloseStream
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CloseRequest'
            example:
              result: done
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CloseRecord'
              example:
                offset: 0
                kind: close
                time: '2030-01-01T12:00:00Z'
                status: completed
                result: any JSON value
                failure: null
                producer_id: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams/{stream_name}/close:
    post:
      tags:
      - Streams
      summary: Close an owned stream
      description: 'Only a standalone activity''s running attempt may. A workflow closes its streams by
        a command.


        Needs write access.'
      operationId: CloseWorkflowStream
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CloseRequest'
            example:
              result: done
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CloseRecord'
              example:
                offset: 0
                kind: close
                time: '2030-01-01T12:00:00Z'
                status: completed
                result: any JSON value
                failure: null
                producer_id: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams/{stream_name}/close:
    post:
      tags:
      - Streams
      summary: Close an owned stream
      description: 'Only a standalone activity''s running attempt may. A workflow closes its streams by
        a command.


        Needs write access.'
      operationId: CloseActivityStream
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CloseRequest'
            example:
              result: done
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CloseRecord'
              example:
                offset: 0
                kind: close
                time: '2030-01-01T12:00:00Z'
                status: completed
                result: any JSON value
                failure: null
                producer_id: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/streams/{stream_id}/truncate:
    post:
      tags:
      - Streams
      summary: Drop a stream's records below an offset
      description: Needs admin access.
      operationId: TruncateStream
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TruncateRequest'
            example:
              new_base_offset: 0
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TruncateResponse'
              example:
                base_offset: 0
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/streams/{stream_id}/records/sse:
    get:
      tags:
      - Streams
      summary: Follow a standalone stream to its close, or to `to_offset`
      description: 'A record''s SSE id is `<offset>-<incarnation>`.


        Needs read access.'
      operationId: PollMessagesSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: start
        in: query
        required: false
        schema:
          enum:
          - earliest
          - tail
          type: string
      - name: last_n
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
        description: Begin at the newest n data records that match and are not withdrawn.
      - name: to_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: skip_withdrawn
        in: query
        required: false
        schema:
          type: boolean
          default: false
      - name: max_records
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: max_bytes
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 4194304
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/StreamRecord'
              example:
                offset: 0
                kind: data
                time: '2030-01-01T12:00:00Z'
                body: any JSON value
                topic: tokens
                metadata: null
                producer_id: null
                attempt: 1
                writer: 1
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams/{stream_name}/records/sse:
    get:
      tags:
      - Streams
      summary: Follow an owned stream to its close, or to `to_offset`
      description: 'It goes on through retries, continue-as-new and resets. A record''s SSE id is

        `<offset>-<incarnation>`, so a reconnect stays with its stream if the owner''s id is used again.


        Needs read access.'
      operationId: PollWorkflowMessagesSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: start
        in: query
        required: false
        schema:
          enum:
          - earliest
          - tail
          type: string
      - name: last_n
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
        description: Begin at the newest n data records that match and are not withdrawn.
      - name: to_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: skip_withdrawn
        in: query
        required: false
        schema:
          type: boolean
          default: false
      - name: max_records
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: max_bytes
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 4194304
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/StreamRecord'
              example:
                offset: 0
                kind: data
                time: '2030-01-01T12:00:00Z'
                body: any JSON value
                topic: tokens
                metadata: null
                producer_id: null
                attempt: 1
                writer: 1
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams/{stream_name}/records/sse:
    get:
      tags:
      - Streams
      summary: Follow an owned stream to its close, or to `to_offset`
      description: 'It goes on through retries, continue-as-new and resets. A record''s SSE id is

        `<offset>-<incarnation>`, so a reconnect stays with its stream if the owner''s id is used again.


        Needs read access.'
      operationId: PollActivityMessagesSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: start
        in: query
        required: false
        schema:
          enum:
          - earliest
          - tail
          type: string
      - name: last_n
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
        description: Begin at the newest n data records that match and are not withdrawn.
      - name: to_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      - name: skip_withdrawn
        in: query
        required: false
        schema:
          type: boolean
          default: false
      - name: max_records
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: max_bytes
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 4194304
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/StreamRecord'
              example:
                offset: 0
                kind: data
                time: '2030-01-01T12:00:00Z'
                body: any JSON value
                topic: tokens
                metadata: null
                producer_id: null
                attempt: 1
                writer: 1
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/feed/sse:
    get:
      tags:
      - Streams
      summary: Follow up to 100 streams on one connection, each from its earliest record
      description: 'A source ends with its close or its error, and the feed when all have ended. An event''s
        SSE id

        resumes all the sources.


        Needs read access.'
      operationId: PollFeedSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: source
        in: query
        required: true
        schema:
          type: array
          items:
            type: string
            maxLength: 65536
          minItems: 1
          maxItems: 100
          examples:
          - - streams/orders
        description: A stream's path below the namespace, such as `streams/ID` or `workflows/ID/streams/NAME`.
        example:
        - streams/orders
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/FeedEvent'
              example:
                source: streams/orders
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/streams/{stream_id}/records/ai-sdk:
    get:
      tags:
      - Chat clients
      summary: Follow a standalone stream as one AI SDK UI message
      description: 'It always starts from the message''s beginning, and ends in `[DONE]`.


        Needs read access.'
      operationId: PollMessagesAiSdkSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      - name: version
        in: query
        required: false
        schema:
          type: integer
          maximum: 7
          minimum: 6
          default: 7
        description: The major version of the npm package `ai` that reads it.
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
        description: Where the answer begins. The default is the earliest record.
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Server-sent events. If the connection breaks, read again from the start.
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/ChatEvent'
              example:
                type: type
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams/{stream_name}/records/ai-sdk:
    get:
      tags:
      - Chat clients
      summary: Follow an owned stream as one AI SDK UI message
      description: 'It always starts from the message''s beginning, and ends in `[DONE]`.


        Needs read access.'
      operationId: PollWorkflowMessagesAiSdkSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: version
        in: query
        required: false
        schema:
          type: integer
          maximum: 7
          minimum: 6
          default: 7
        description: The major version of the npm package `ai` that reads it.
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
        description: Where the answer begins. The default is the earliest record.
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Server-sent events. If the connection breaks, read again from the start.
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/ChatEvent'
              example:
                type: type
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams/{stream_name}/records/ai-sdk:
    get:
      tags:
      - Chat clients
      summary: Follow an owned stream as one AI SDK UI message
      description: 'It always starts from the message''s beginning, and ends in `[DONE]`.


        Needs read access.'
      operationId: PollActivityMessagesAiSdkSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: version
        in: query
        required: false
        schema:
          type: integer
          maximum: 7
          minimum: 6
          default: 7
        description: The major version of the npm package `ai` that reads it.
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
        description: Where the answer begins. The default is the earliest record.
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Server-sent events. If the connection breaks, read again from the start.
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/ChatEvent'
              example:
                type: type
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/streams/{stream_id}/records/ag-ui:
    get:
      tags:
      - Chat clients
      summary: Follow a standalone stream as one AG-UI run
      description: Needs read access.
      operationId: PollMessagesAgUiSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
        description: Where the answer begins. The default is the earliest record.
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Server-sent events. If the connection breaks, read again from the start.
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/ChatEvent'
              example:
                type: type
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
    post:
      tags:
      - Chat clients
      summary: Follow a standalone stream as the next run of an AG-UI conversation
      description: 'It only reads. This is the request that `HttpAgent` sends.


        Needs read access.'
      operationId: RunMessagesAgUiSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
        description: Where the answer begins. The default is the earliest record.
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AgUiRun'
            example:
              thread_id: thread-id
              run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
      responses:
        '200':
          description: Server-sent events. If the connection breaks, read again from the start.
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/ChatEvent'
              example:
                type: type
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams/{stream_name}/records/ag-ui:
    get:
      tags:
      - Chat clients
      summary: Follow an owned stream as one AG-UI run
      description: Needs read access.
      operationId: PollWorkflowMessagesAgUiSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
        description: Where the answer begins. The default is the earliest record.
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Server-sent events. If the connection breaks, read again from the start.
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/ChatEvent'
              example:
                type: type
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
    post:
      tags:
      - Chat clients
      summary: Follow an owned stream as the next run of an AG-UI conversation
      description: 'It only reads. This is the request that `HttpAgent` sends.


        Needs read access.'
      operationId: RunWorkflowMessagesAgUiSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
        description: Where the answer begins. The default is the earliest record.
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AgUiRun'
            example:
              thread_id: thread-id
              run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
      responses:
        '200':
          description: Server-sent events. If the connection breaks, read again from the start.
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/ChatEvent'
              example:
                type: type
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams/{stream_name}/records/ag-ui:
    get:
      tags:
      - Chat clients
      summary: Follow an owned stream as one AG-UI run
      description: Needs read access.
      operationId: PollActivityMessagesAgUiSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
        description: Where the answer begins. The default is the earliest record.
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Server-sent events. If the connection breaks, read again from the start.
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/ChatEvent'
              example:
                type: type
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
    post:
      tags:
      - Chat clients
      summary: Follow an owned stream as the next run of an AG-UI conversation
      description: 'It only reads. This is the request that `HttpAgent` sends.


        Needs read access.'
      operationId: RunActivityMessagesAgUiSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: topic
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: topic_prefix
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      - name: from_offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
        description: Where the answer begins. The default is the earliest record.
      - name: create_wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
        description: How long to wait for a stream, or an owner, that does not exist yet.
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AgUiRun'
            example:
              thread_id: thread-id
              run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
      responses:
        '200':
          description: Server-sent events. If the connection breaks, read again from the start.
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/ChatEvent'
              example:
                type: type
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams/{stream_name}:
    get:
      tags:
      - Streams
      summary: Describe an owned stream
      description: 'A name that was never written is described as empty.


        Needs read access.'
      operationId: DescribeWorkflowStream
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StreamDescription'
              example:
                stream_id: orders
                stream_name: output
                incarnation: incarnation
                owner: null
                status: open
                base_offset: 0
                head_offset: 0
                record_count: 0
                stored_bytes: 0
                closed: false
                create_time: '2030-01-01T12:00:00Z'
                close_time: null
                expire_time: null
                lifecycle: {}
                close: null
                producers:
                - producer_id: null
                  attempt: 1
                  writer: 1
                  sequence: null
                  finished: false
                  withdrawn_from: null
                  last_append_time: null
                consumers:
                - workflow_id: chat-1
                  run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  floor: 0
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams/{stream_name}:
    get:
      tags:
      - Streams
      summary: Describe an owned stream
      description: 'A name that was never written is described as empty.


        Needs read access.'
      operationId: DescribeActivityStream
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: stream_name
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: output
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: access_token
        in: query
        description: A token from CreateReadToken, for a client that cannot send `Authorization`.
        schema:
          type: string
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StreamDescription'
              example:
                stream_id: orders
                stream_name: output
                incarnation: incarnation
                owner: null
                status: open
                base_offset: 0
                head_offset: 0
                record_count: 0
                stored_bytes: 0
                closed: false
                create_time: '2030-01-01T12:00:00Z'
                close_time: null
                expire_time: null
                lifecycle: {}
                close: null
                producers:
                - producer_id: null
                  attempt: 1
                  writer: 1
                  sequence: null
                  finished: false
                  withdrawn_from: null
                  last_append_time: null
                consumers:
                - workflow_id: chat-1
                  run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  floor: 0
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams:
    get:
      tags:
      - Streams
      summary: List the streams that an owner holds, by name
      description: 'Closed and expired streams are listed too. One that a workflow adopted has a `stream_id`.


        Needs read access.'
      operationId: ListWorkflowStreams
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StreamList'
              example:
                streams:
                - stream_id: orders
                  stream_name: output
                  incarnation: incarnation
                  owner: null
                  status: open
                  base_offset: 0
                  head_offset: 0
                  record_count: 0
                  stored_bytes: 0
                  closed: false
                  create_time: '2030-01-01T12:00:00Z'
                  close_time: null
                  expire_time: null
                  lifecycle: {}
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams:
    get:
      tags:
      - Streams
      summary: List the streams that an owner holds, by name
      description: 'Closed and expired streams are listed too. One that a workflow adopted has a `stream_id`.


        Needs read access.'
      operationId: ListActivityStreams
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: activity_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: answer-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StreamList'
              example:
                streams:
                - stream_id: orders
                  stream_name: output
                  incarnation: incarnation
                  owner: null
                  status: open
                  base_offset: 0
                  head_offset: 0
                  record_count: 0
                  stored_bytes: 0
                  closed: false
                  create_time: '2030-01-01T12:00:00Z'
                  close_time: null
                  expire_time: null
                  lifecycle: {}
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/streams:
    get:
      tags:
      - Streams
      summary: List standalone streams, newest first
      description: 'The filter takes `StreamId`, `Status`, `CreateTime` and `CloseTime`, as in

        `StreamId STARTS_WITH ''orders/'' AND Status = ''open''`.


        Needs read access.'
      operationId: ListStreams
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      - name: query
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
          default: ''
        description: 'A filter: comparisons of fields with values, joined by AND, OR and NOT.'
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StreamList'
              example:
                streams:
                - stream_id: orders
                  stream_name: output
                  incarnation: incarnation
                  owner: null
                  status: open
                  base_offset: 0
                  head_offset: 0
                  record_count: 0
                  stored_bytes: 0
                  closed: false
                  create_time: '2030-01-01T12:00:00Z'
                  close_time: null
                  expire_time: null
                  lifecycle: {}
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/subscriptions:
    post:
      tags:
      - Streams
      summary: Subscribe a workflow to its own stream or to a standalone one
      description: 'Subscribing again never moves the cursor.


        Needs write access.'
      operationId: SubscribeWorkflow
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubscribeRequest'
            example:
              stream_id: orders
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubscribeResponse'
              example:
                start_offset: 0
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/streams/{stream_id}/consumers:
    post:
      tags:
      - Streams
      summary: Set a floor on a stream for an open run
      description: 'The server does this by itself for every reader. The call is for operators.


        Needs system admin access.'
      operationId: RegisterStreamConsumer
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: stream_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: orders
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RegisterConsumerRequest'
            example:
              consumer_workflow_id: consumer-workflow-id
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RegisterConsumerResponse'
              example:
                start_offset: 0
                known_head: 0
                stream_absent: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: system
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/advance-consumer-head:
    post:
      tags:
      - Streams
      summary: Have a run look at a standalone stream's head again
      description: 'The server does this by itself after every append. The call is for operators.


        Needs system admin access.'
      operationId: AdvanceConsumerHead
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AdvanceConsumerRequest'
            example:
              stream_id: orders
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AdvanceConsumerResponse'
              example:
                consumer_closed: false
                successor_run_id: null
                successor_start_offset: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: system
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/channels/{channel}/notify:
    post:
      tags:
      - Channels
      summary: Notify a channel
      description: 'Its listeners are handed the notification soon after the answer. Notifications may
        be merged or

        repeated, and each listener is in the end handed the highest counter.


        Needs write access.'
      operationId: NotifyChannel
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NotifyRequest'
            example:
              position: page-7
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NotifyResponse'
              example:
                listener_count: 0
                advanced: false
                latest_counter: 1
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/channels/{channel}/listeners:
    post:
      tags:
      - Channels
      summary: Have a channel's notifications posted to a URL
      description: 'The latest, if there is one, is posted at once.


        Needs write access.'
      operationId: RegisterChannelListener
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RegisterRequest'
            example:
              callback:
                url: https://hooks.example.com/orders
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RegisterResponse'
              example:
                listener_id: listener-id
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/channels/{channel}/listeners/{listener_id}:
    delete:
      tags:
      - Channels
      summary: Remove a callback, if it is there
      description: Needs write access.
      operationId: UnregisterChannelListener
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      - name: listener_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: listener-id
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/channels/{channel}/listeners/{listener_id}/retry-now:
    post:
      tags:
      - Channels
      summary: Post to a failing callback now, even if the server had given up on it
      description: Needs write access.
      operationId: RetryChannelListenerNow
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      - name: listener_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: listener-id
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RetryListenerResponse'
              example:
                retried: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/channels/{channel}/notifications:
    get:
      tags:
      - Channels
      summary: Read a channel's retained notifications above a counter
      description: Needs read access.
      operationId: PollChannel
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      - name: after_counter
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          default: 0
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: From an earlier answer. If the name now means another channel, the read starts over.
      - name: max_notifications
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PollChannelResponse'
              example:
                notifications:
                - channel: news
                  counter: 1
                  position: null
                  metadata: {}
                  linked_to: null
                incarnation: null
                gap: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/channels/{channel}/notifications/sse:
    get:
      tags:
      - Channels
      summary: Follow a channel
      description: 'An SSE id is `<counter>-<incarnation>`. Only a stream''s channel ends, with its close.


        Needs read access.'
      operationId: PollChannelSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      - name: after_counter
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          default: 0
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: From an earlier answer. If the name now means another channel, the read starts over.
      - name: max_notifications
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/FollowedNotification'
              example:
                channel: news
                counter: 1
                position: null
                metadata: {}
                linked_to: null
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/channels/{channel}:
    get:
      tags:
      - Channels
      summary: Describe a channel and its listeners
      description: Needs read access.
      operationId: DescribeChannel
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelDescription'
              example:
                channel: news
                latest: null
                listener_count: 0
                retained_count: 0
                failing_count: 0
                kind: independent
                linked_to: null
                incarnation: null
                listeners:
                - kind: workflow
                  workflow_id: chat-1
                  run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/channels:
    get:
      tags:
      - Channels
      summary: List the independent channels, by name
      description: 'A stream''s channel is listed only while it has listeners.


        Needs read access.'
      operationId: ListChannels
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ListChannelsResponse'
              example:
                channels:
                - channel: news
                  latest: null
                  listener_count: 0
                  retained_count: 0
                  failing_count: 0
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/failing-callbacks:
    get:
      tags:
      - Channels
      summary: List the callbacks whose last post failed, of channels of every kind
      description: Needs read access.
      operationId: ListFailingCallbacks
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FailingCallbackList'
              example:
                callbacks:
                - kind: callback
                  listener_id: listener-id
                  url: url
                  header_names:
                  - header-names
                  signed: false
                  delivered_counter: null
                  in_flight_counter: null
                  pending_counter: null
                  attempts: 0
                  last_error: null
                  next_attempt_time: null
                  channel: news
                  linked_to: null
                  has_ended: false
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}/notify:
    post:
      tags:
      - Channels
      summary: Notify a run's channel
      description: 'The run needs no subscription, and has the notification by the time of the answer.


        Needs write access.'
      operationId: NotifyLinkedChannel
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NotifyRequest'
            example:
              position: page-7
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NotifyResponse'
              example:
                listener_count: 0
                advanced: false
                latest_counter: 1
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}/listeners:
    post:
      tags:
      - Channels
      summary: Have the notifications of a run's channel posted to a URL
      description: 'A post that is held when the run closes is still made.


        Needs write access.'
      operationId: RegisterLinkedChannelListener
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RegisterRequest'
            example:
              callback:
                url: https://hooks.example.com/orders
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RegisterResponse'
              example:
                listener_id: listener-id
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}/listeners/{listener_id}:
    delete:
      tags:
      - Channels
      summary: Remove a callback from a run's channel, if it is there
      description: Needs write access.
      operationId: UnregisterLinkedChannelListener
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      - name: listener_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: listener-id
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Empty'
              example: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}/listeners/{listener_id}/retry-now:
    post:
      tags:
      - Channels
      summary: Post to a failing callback of a run's channel now
      description: Needs write access.
      operationId: RetryLinkedChannelListenerNow
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      - name: listener_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: listener-id
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RetryListenerResponse'
              example:
                retried: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}/notifications:
    get:
      tags:
      - Channels
      summary: Read the retained notifications of a run's channel above a counter
      description: 'A poll that is waiting when the run closes is answered at once.


        Needs read access.'
      operationId: PollLinkedChannel
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      - name: after_counter
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          default: 0
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: From an earlier answer. If the name now means another channel, the read starts over.
      - name: max_notifications
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PollChannelResponse'
              example:
                notifications:
                - channel: news
                  counter: 1
                  position: null
                  metadata: {}
                  linked_to: null
                incarnation: null
                gap: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}/notifications/sse:
    get:
      tags:
      - Channels
      summary: Follow a run's channel until the run closes
      description: Needs read access.
      operationId: PollLinkedChannelSse
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      - name: after_counter
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          default: 0
      - name: incarnation
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: From an earlier answer. If the name now means another channel, the read starts over.
      - name: max_notifications
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
      - name: wait
        in: query
        required: false
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      - name: Last-Event-ID
        in: header
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      - name: last_event_id
        in: query
        description: The id of the last event received. It overrides the start in the URL.
        schema:
          type: string
      responses:
        '200':
          description: 'Server-sent events. The data of each unnamed event is one item. `event: end` means
            finished, and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`.'
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/FollowedNotification'
              example:
                channel: news
                counter: 1
                position: null
                metadata: {}
                linked_to: null
        '204':
          description: A reconnect after the final item.
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}:
    get:
      tags:
      - Channels
      summary: Describe a run's channel and its listeners
      description: Needs read access.
      operationId: DescribeLinkedChannel
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      - name: workflow_id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: chat-1
      - name: channel
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: news
      - name: run_id
        in: query
        required: false
        schema:
          type: string
          minLength: 1
        description: The default is the current run.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelDescription'
              example:
                channel: news
                latest: null
                listener_count: 0
                retained_count: 0
                failing_count: 0
                kind: independent
                linked_to: null
                incarnation: null
                listeners:
                - kind: workflow
                  workflow_id: chat-1
                  run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/read-tokens:
    post:
      tags:
      - Streams
      summary: Make a token that reads the named streams only
      description: 'It is the only kind of token that may go in a URL, which is all that `EventSource`
        can send.


        Needs read access.'
      operationId: CreateReadToken
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReadTokenRequest'
            example:
              sources:
              - workflows/chat-1/streams/output
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReadToken'
              example:
                token: token
                expire_time: '2030-01-01T12:00:00Z'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '501':
          $ref: '#/components/responses/SwitchedOff'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
  /api/v1/namespaces:
    post:
      tags:
      - Namespaces
      summary: Create a namespace
      description: 'Streams are off in a new namespace until its setting `stream.enabled` is true.


        Needs system admin access.'
      operationId: RegisterNamespace
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewNamespace'
            example:
              name: orders
              retention: 3d
              settings:
                stream.enabled: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NamespaceDescription'
              example:
                name: name
                retention: 1.5s
                active_cluster: null
                settings: {}
                access: read
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: system
      x-quota: control
      security:
      - bearer: []
      - {}
      parameters: []
    get:
      tags:
      - Namespaces
      summary: List the namespaces that the caller may read
      description: Needs read access.
      operationId: ListNamespaces
      parameters:
      - name: page_size
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
        description: More than 1,000 acts as 1,000.
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NamespacePage'
              example:
                namespaces:
                - name: name
                  retention: 1.5s
                  active_cluster: null
                  settings: {}
                  access: read
                next_page_token: null
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: control
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}:
    get:
      tags:
      - Namespaces
      summary: Describe a namespace and its settings
      description: Needs read access.
      operationId: DescribeNamespace
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NamespaceDescription'
              example:
                name: name
                retention: 1.5s
                active_cluster: null
                settings: {}
                access: read
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: control
      security:
      - bearer: []
      - {}
    patch:
      tags:
      - Namespaces
      summary: Change a namespace's retention, settings or active cluster
      description: 'The change applies at once on this node, and within two seconds on every other.


        Needs system admin access.'
      operationId: UpdateNamespace
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NamespaceChange'
            example:
              settings:
                stream.enabled: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NamespaceDescription'
              example:
                name: name
                retention: 1.5s
                active_cluster: null
                settings: {}
                access: read
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: system
      x-quota: control
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/clock:
    get:
      tags:
      - Namespaces
      summary: Give the namespace's time
      description: 'It is the database''s, unless the namespace was created with `testing.timeSkipping`.


        Needs read access.'
      operationId: DescribeClock
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClockDescription'
              example:
                now: '2030-01-01T12:00:00Z'
                skipped_seconds: 0
                auto_skip: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
    patch:
      tags:
      - Namespaces
      summary: Turn automatic time skipping off or on
      description: 'While it is on, and a call waits for a result, the clock jumps to the next deadline
        whenever

        the namespace has no task to do. It needs the setting `testing.timeSkipping`.


        Needs write access.'
      operationId: UpdateClock
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ClockChange'
            example:
              auto_skip: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClockDescription'
              example:
                now: '2030-01-01T12:00:00Z'
                skipped_seconds: 0
                auto_skip: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
  /api/v1/namespaces/{namespace}/clock/advance:
    post:
      tags:
      - Namespaces
      summary: Move the namespace's clock forward
      description: 'It stops at each deadline on the way, until the tasks that follow from it are done.
        It needs

        the setting `testing.timeSkipping`.


        Needs write access.'
      operationId: AdvanceClock
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
          minLength: 1
        example: default
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AdvanceClockRequest'
            example:
              duration: 30d
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AdvanceClockResponse'
              example:
                now: '2030-01-01T12:00:00Z'
                skipped_seconds: 0
                auto_skip: false
                reached: false
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/PermissionDenied'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '410':
          $ref: '#/components/responses/Gone'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/Exhausted'
        '503':
          $ref: '#/components/responses/Unavailable'
      x-access: write
      x-quota: poll
      security:
      - bearer: []
      - {}
components:
  schemas:
    ActivityDescription:
      properties:
        start_to_close_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_close_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_start_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        heartbeat_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        priority:
          type: integer
        fairness_key:
          anyOf:
          - type: string
          - type: 'null'
        limits:
          items:
            $ref: '#/components/schemas/Limit'
          type: array
        state:
          type: string
          enum:
          - backing_off
          - scheduled
          - started
        attempt:
          type: integer
        next_attempt_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        started_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        last_failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        waiting_for:
          anyOf:
          - type: string
            enum:
            - resume
            - limit
            - build
            - backoff
            - worker
          - type: 'null'
          description: 'Why it is not running: its `backoff`, a `resume`, a `limit`, a `build` that has
            no worker,

            or any `worker`.'
        blocked_by:
          anyOf:
          - type: string
          - type: 'null'
          description: The key of that limit.
        build_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The only build that may take it.
        activity_id:
          type: string
        activity_type:
          type: string
        task_queue:
          type: string
        scheduled_event_id:
          type: integer
        scheduled_time:
          type: string
          format: date-time
        identity:
          anyOf:
          - type: string
          - type: 'null'
        heartbeat_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        heartbeat_details: {}
        cancel_requested:
          type: boolean
        summary:
          anyOf:
          - type: string
          - type: 'null'
        run_id:
          type: string
        status:
          type: string
          enum:
          - running
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          - continued_as_new
        start_time:
          type: string
          format: date-time
        close_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        search_attributes:
          additionalProperties: true
          type: object
        problem:
          anyOf:
          - type: string
            enum:
            - workflow_task_failing
            - activity_failing
          - type: 'null'
          description: Set from a failed attempt until one succeeds.
        paused:
          type: boolean
        state_transition_count:
          type: integer
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        streams:
          items:
            $ref: '#/components/schemas/OpenStream'
          type: array
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
      type: object
      required:
      - start_to_close_timeout
      - schedule_to_close_timeout
      - schedule_to_start_timeout
      - heartbeat_timeout
      - priority
      - fairness_key
      - limits
      - state
      - attempt
      - next_attempt_time
      - started_time
      - last_failure
      - waiting_for
      - blocked_by
      - build_id
      - activity_id
      - activity_type
      - task_queue
      - scheduled_event_id
      - scheduled_time
      - identity
      - heartbeat_time
      - heartbeat_details
      - cancel_requested
      - summary
      - run_id
      - status
      - start_time
      - close_time
      - search_attributes
      - problem
      - paused
      - state_transition_count
      - retry_policy
      - streams
      - input
      title: ActivityDescription
    ActivityDetails:
      properties:
        task_token:
          type: string
          maxLength: 65536
        details:
          description: A heartbeat that leaves this out keeps the earlier details.
      additionalProperties: false
      type: object
      required:
      - task_token
      title: ActivityDetails
    ActivityList:
      properties:
        executions:
          items:
            $ref: '#/components/schemas/ActivitySummary'
          type: array
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - executions
      - next_page_token
      title: ActivityList
    ActivitySummary:
      properties:
        run_id:
          type: string
        status:
          type: string
          enum:
          - running
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          - continued_as_new
        task_queue:
          type: string
        start_time:
          type: string
          format: date-time
        close_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        search_attributes:
          additionalProperties: true
          type: object
        problem:
          anyOf:
          - type: string
            enum:
            - workflow_task_failing
            - activity_failing
          - type: 'null'
          description: Set from a failed attempt until one succeeds.
        paused:
          type: boolean
        summary:
          anyOf:
          - type: string
          - type: 'null'
        activity_id:
          type: string
        activity_type:
          type: string
      type: object
      required:
      - run_id
      - status
      - task_queue
      - start_time
      - close_time
      - search_attributes
      - problem
      - paused
      - summary
      - activity_id
      - activity_type
      title: ActivitySummary
    ActivityTask:
      properties:
        start_to_close_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_close_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_start_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        heartbeat_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        task_token:
          type: string
        workflow_id:
          anyOf:
          - type: string
          - type: 'null'
        run_id:
          type: string
        activity_id:
          type: string
        activity_type:
          type: string
        workflow_type:
          anyOf:
          - type: string
          - type: 'null'
        task_queue:
          type: string
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        attempt:
          type: integer
        attempt_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: When this attempt was put on its task queue.
        heartbeat_details: {}
        scheduled_time:
          type: string
          format: date-time
        started_time:
          type: string
          format: date-time
      type: object
      required:
      - start_to_close_timeout
      - schedule_to_close_timeout
      - schedule_to_start_timeout
      - heartbeat_timeout
      - task_token
      - workflow_id
      - run_id
      - activity_id
      - activity_type
      - workflow_type
      - task_queue
      - input
      - attempt
      - attempt_time
      - heartbeat_details
      - scheduled_time
      - started_time
      title: ActivityTask
      description: A standalone activity has no `workflow_id`.
    ActivityTaskCancelRequested:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: ActivityTaskCancelRequested
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        activity_id:
          type: string
        scheduled_event_id:
          anyOf:
          - type: integer
          - type: 'null'
          description: Null if the activity had already finished.
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - activity_id
      - scheduled_event_id
      title: ActivityTaskCancelRequested
    ActivityTaskCanceled:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: ActivityTaskCanceled
        event_time:
          type: string
          format: date-time
        activity_id:
          type: string
        scheduled_event_id:
          type: integer
        started_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        details: {}
      type: object
      title: ActivityTaskCanceled
      required:
      - event_id
      - type
      - event_time
      - activity_id
      - scheduled_event_id
      - started_event_id
      - details
    ActivityTaskCompleted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: ActivityTaskCompleted
        event_time:
          type: string
          format: date-time
        activity_id:
          type: string
        scheduled_event_id:
          type: integer
        started_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        result: {}
      type: object
      title: ActivityTaskCompleted
      required:
      - event_id
      - type
      - event_time
      - activity_id
      - scheduled_event_id
      - started_event_id
      - result
    ActivityTaskFailed:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: ActivityTaskFailed
        event_time:
          type: string
          format: date-time
        activity_id:
          type: string
        scheduled_event_id:
          type: integer
        started_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        failure:
          $ref: '#/components/schemas/Failure'
      type: object
      required:
      - event_id
      - type
      - event_time
      - activity_id
      - scheduled_event_id
      - started_event_id
      - failure
      title: ActivityTaskFailed
    ActivityTaskScheduled:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: ActivityTaskScheduled
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        start_to_close_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_close_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_start_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        heartbeat_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        limits:
          anyOf:
          - items:
              $ref: '#/components/schemas/Limit'
            type: array
            maxItems: 4
          - type: 'null'
          description: The work starts only when all of them have room. They are not inherited.
        activity_type:
          type: string
          minLength: 1
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
          description: A line for people, which the dashboard shows.
        activity_id:
          type: string
        task_queue:
          type: string
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - start_to_close_timeout
      - schedule_to_close_timeout
      - schedule_to_start_timeout
      - heartbeat_timeout
      - input
      - activity_type
      - retry_policy
      - activity_id
      - task_queue
      title: ActivityTaskScheduled
    ActivityTaskStarted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: ActivityTaskStarted
        event_time:
          type: string
          format: date-time
        activity_id:
          type: string
        scheduled_event_id:
          type: integer
        attempt:
          type: integer
        identity:
          anyOf:
          - type: string
          - type: 'null'
        started_time:
          type: string
          format: date-time
        last_failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
          description: Why the attempt before this one failed.
      type: object
      required:
      - event_id
      - type
      - event_time
      - activity_id
      - scheduled_event_id
      - attempt
      - identity
      - started_time
      title: ActivityTaskStarted
      description: The last attempt. It is written with the outcome, so that retries add no events.
    ActivityTaskTimedOut:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: ActivityTaskTimedOut
        event_time:
          type: string
          format: date-time
        activity_id:
          type: string
        scheduled_event_id:
          type: integer
        started_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        timeout_type:
          type: string
          enum:
          - schedule_to_start
          - start_to_close
          - schedule_to_close
          - heartbeat
        failure:
          $ref: '#/components/schemas/Failure'
      type: object
      required:
      - event_id
      - type
      - event_time
      - activity_id
      - scheduled_event_id
      - started_event_id
      - timeout_type
      - failure
      title: ActivityTaskTimedOut
    ActivityTasks:
      properties:
        tasks:
          items:
            $ref: '#/components/schemas/ActivityTask'
          type: array
      type: object
      required:
      - tasks
      title: ActivityTasks
    AdvanceClockRequest:
      properties:
        duration:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: How far to move it.
          examples:
          - 1.5s
        to_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: Or where to move it to, which is safe to repeat. A time that has passed moves nothing.
        force:
          type: boolean
          description: Jump there in one step, even if tasks are waiting or running. Their timeouts may
            pass.
          default: false
        wait:
          anyOf:
          - type: string
          - type: number
          description: How long the call may take.
          default: 60s
          examples:
          - 1.5s
      additionalProperties: false
      type: object
      title: AdvanceClockRequest
      examples:
      - duration: 30d
    AdvanceClockResponse:
      properties:
        now:
          type: string
          format: date-time
          description: The namespace's time.
        skipped_seconds:
          type: number
          description: How far that is ahead of the database's.
        auto_skip:
          type: boolean
        reached:
          type: boolean
          description: False if `wait` ran out first, because some task did not finish.
      type: object
      required:
      - now
      - skipped_seconds
      - auto_skip
      - reached
      title: AdvanceClockResponse
    AdvanceConsumerRequest:
      properties:
        stream_id:
          type: string
          minLength: 1
        head_offset:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          description: 'A hint only: the run looks at the real head.'
          default: 0
      additionalProperties: false
      type: object
      required:
      - stream_id
      title: AdvanceConsumerRequest
    AdvanceConsumerResponse:
      properties:
        consumer_closed:
          type: boolean
        successor_run_id:
          anyOf:
          - type: string
          - type: 'null'
        successor_start_offset:
          anyOf:
          - type: integer
          - type: 'null'
      type: object
      required:
      - consumer_closed
      - successor_run_id
      - successor_start_offset
      title: AdvanceConsumerResponse
    AgUiMessage:
      properties:
        id:
          type: string
        role:
          type: string
        content: {}
      additionalProperties: true
      type: object
      required:
      - id
      - role
      title: AgUiMessage
    AgUiRun:
      properties:
        thread_id:
          type: string
          minLength: 1
        run_id:
          type: string
          minLength: 1
        messages:
          items:
            $ref: '#/components/schemas/AgUiMessage'
          type: array
          description: The client's conversation, which each `MESSAGES_SNAPSHOT` then includes.
      type: object
      required:
      - thread_id
      - run_id
      title: AgUiRun
      description: AG-UI's `RunAgentInput`.
    AnswerQuery:
      properties:
        task_token:
          type: string
          maxLength: 65536
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - task_token
      title: AnswerQuery
      examples:
      - result: 42
        task_token: task-token
    AppendRequest:
      properties:
        task_token:
          anyOf:
          - type: string
            maxLength: 65536
          - type: 'null'
          description: An activity's token, or a workflow task's together with `local_activity`.
        local_activity:
          anyOf:
          - $ref: '#/components/schemas/LocalActivity'
          - type: 'null'
        records:
          items:
            $ref: '#/components/schemas/NewRecord'
          type: array
        producer_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        attempt:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
          description: A client producer's attempt. A higher one fences the lower.
        sequence:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
          description: Numbers one writer's requests, so that a repeat is recognised.
        content_digests:
          anyOf:
          - items:
              type: string
              minLength: 1
            type: array
            maxItems: 16
            minItems: 1
          - type: 'null'
          description: 'For records that are encrypted anew each time. A repeat is recognised by these
            instead of by

            its records: the first is stored, and any of them may match it.'
        expected_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
        keep_until_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
          description: What earlier attempts wrote below this offset is not withdrawn.
      additionalProperties: false
      type: object
      title: AppendRequest
      examples:
      - records:
        - body: Hello
          topic: tokens
    AppendResponse:
      properties:
        first_offset:
          type: integer
        next_offset:
          type: integer
        count:
          type: integer
        deduplicated:
          type: boolean
        cancel_requested:
          type: boolean
      type: object
      required:
      - first_offset
      - next_offset
      - count
      - deduplicated
      - cancel_requested
      title: AppendResponse
    AppendResult:
      properties:
        appended:
          anyOf:
          - $ref: '#/components/schemas/AppendResponse'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/ItemProblem'
          - type: 'null'
      type: object
      title: AppendResult
      required:
      - appended
      - error
    AppendResults:
      properties:
        results:
          items:
            $ref: '#/components/schemas/AppendResult'
          type: array
      type: object
      required:
      - results
      title: AppendResults
    AppendStreamRecords:
      properties:
        stream_name:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        type:
          type: string
          const: AppendStreamRecords
        records:
          items:
            $ref: '#/components/schemas/NewRecord'
          type: array
          minItems: 1
      additionalProperties: false
      type: object
      required:
      - type
      - records
      title: AppendStreamRecords
    Appends:
      properties:
        appends:
          items:
            $ref: '#/components/schemas/SourcedAppend'
          type: array
          maxItems: 200
          default: []
      additionalProperties: false
      type: object
      title: Appends
      examples:
      - appends:
        - records:
          - body: Hello
          source: streams/orders
    BackfillRequest:
      properties:
        start_time:
          type: string
          format: date-time
        end_time:
          type: string
          format: date-time
          description: Times that have not come yet are left to the schedule.
        overlap:
          anyOf:
          - type: string
            enum:
            - skip
            - buffer_one
            - buffer_all
            - cancel_other
            - terminate_other
            - allow_all
          - type: 'null'
          description: The default is `buffer_all`, or `allow_all` if that is the schedule's.
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - start_time
      - end_time
      title: BackfillRequest
      description: Both ends are included. A time with no offset is in the schedule's zone.
      examples:
      - end_time: '2024-03-02T00:00:00Z'
        start_time: '2024-03-01T00:00:00Z'
    BackfillResponse:
      properties:
        count:
          type: integer
          description: The spec's times in the range, counted up to 1,000. Those that have fired are skipped.
      type: object
      required:
      - count
      title: BackfillResponse
    Backlog:
      properties:
        kind:
          type: string
          enum:
          - workflow
          - activity
        count:
          type: integer
          description: Counted up to 100,000.
        age:
          description: How long the oldest task has waited.
          examples:
          - 1.5s
          type: string
      type: object
      required:
      - kind
      - count
      - age
      title: Backlog
    BatchDescription:
      properties:
        action:
          type: string
          enum:
          - cancel
          - terminate
          - signal
          - delete
          - pause
          - resume
          - retry_now
          - reset
          - move_build
        query:
          type: string
          maxLength: 65536
          description: 'A filter. Only `delete` and `reset` apply to closed runs: the others leave them
            out.'
        kind:
          type: string
          enum:
          - workflow
          - activity
          description: With `activity`, the filter and the action are for standalone activities.
        reason:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
        max_per_second:
          anyOf:
          - type: number
            maximum: 1000000
            minimum: 0.001
          - type: 'null'
          description: The default is as fast as leaves other callers undisturbed.
        signal_name:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        reset_to:
          anyOf:
          - type: string
            enum:
            - first_workflow_task
            - last_workflow_task
          - type: 'null'
          description: 'The task that a reset runs again: the run''s first, or the last that completed.'
        build_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: For `move_build`. The default is the build that each task queue sends new runs
            to.
        batch_id:
          type: string
        status:
          type: string
          enum:
          - running
          - completed
          - stopped
        count:
          type: integer
        done:
          type: integer
        failed:
          type: integer
        skipped:
          type: integer
          description: Runs that had ended or been deleted before their turn.
        failures:
          items:
            $ref: '#/components/schemas/BatchFailure'
          type: array
          description: The first twenty.
        start_time:
          type: string
          format: date-time
        close_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
      type: object
      required:
      - action
      - query
      - kind
      - reason
      - max_per_second
      - signal_name
      - reset_to
      - build_id
      - batch_id
      - status
      - count
      - done
      - failed
      - skipped
      - failures
      - start_time
      - close_time
      title: BatchDescription
    BatchFailure:
      properties:
        id:
          type: string
          description: The workflow's or the activity's.
        run_id:
          type: string
        reason:
          type: string
        message:
          type: string
      type: object
      required:
      - id
      - run_id
      - reason
      - message
      title: BatchFailure
    BatchList:
      properties:
        batches:
          items:
            $ref: '#/components/schemas/BatchDescription'
          type: array
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - batches
      - next_page_token
      title: BatchList
    BuildDescription:
      properties:
        build_id:
          type: string
        workers:
          type: integer
          description: How many of its workers are polling.
        open_runs:
          type: integer
          description: The runs that are pinned to it, counted up to 100,000.
        drained:
          type: boolean
          description: It has no open run and is sent no new one, so its workers can be stopped.
      type: object
      required:
      - build_id
      - workers
      - open_runs
      - drained
      title: BuildDescription
    BuildRouting:
      properties:
        current:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        ramp:
          anyOf:
          - $ref: '#/components/schemas/Ramp'
          - type: 'null'
      additionalProperties: false
      type: object
      title: BuildRouting
      description: Where new runs go. It replaces what was set, and with neither field they go to any
        worker.
    CallbackListener:
      properties:
        kind:
          type: string
          const: callback
        listener_id:
          type: string
        url:
          type: string
          description: A caller with only read access gets the scheme and host, since the rest may hold
            a secret.
        header_names:
          items:
            type: string
          type: array
        signed:
          type: boolean
        delivered_counter:
          anyOf:
          - type: integer
          - type: 'null'
        in_flight_counter:
          anyOf:
          - type: integer
          - type: 'null'
        pending_counter:
          anyOf:
          - type: integer
          - type: 'null'
        attempts:
          type: integer
          description: How many posts have failed since the last that was delivered.
        last_error:
          anyOf:
          - type: string
          - type: 'null'
          description: Set until a post is delivered. With no `in_flight_counter`, the server has given
            up.
        next_attempt_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
      type: object
      required:
      - kind
      - listener_id
      - url
      - header_names
      - signed
      - delivered_counter
      - in_flight_counter
      - pending_counter
      - attempts
      - last_error
      - next_attempt_time
      title: CallbackListener
    CancelTimer:
      properties:
        type:
          type: string
          const: CancelTimer
        timer_id:
          type: string
          minLength: 1
      additionalProperties: false
      type: object
      required:
      - type
      - timer_id
      title: CancelTimer
    CancelWorkflowExecution:
      properties:
        type:
          type: string
          const: CancelWorkflowExecution
        details: {}
      additionalProperties: false
      type: object
      required:
      - type
      title: CancelWorkflowExecution
    CarriedCursor:
      properties:
        stream_name:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
          description: Whose `stream_name` it is. The default is the workflow's own chain.
        incarnation:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        from_offset:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      additionalProperties: false
      type: object
      required:
      - from_offset
      title: CarriedCursor
    ChannelDescription:
      properties:
        channel:
          type: string
        latest:
          anyOf:
          - $ref: '#/components/schemas/Notification'
          - type: 'null'
        listener_count:
          type: integer
        retained_count:
          type: integer
        failing_count:
          type: integer
          description: The callbacks whose last post failed.
        kind:
          type: string
          enum:
          - independent
          - linked
        linked_to:
          anyOf:
          - $ref: '#/components/schemas/LinkedTo'
          - type: 'null'
        incarnation:
          anyOf:
          - type: string
          - type: 'null'
        listeners:
          items:
            oneOf:
            - $ref: '#/components/schemas/WorkflowListener'
            - $ref: '#/components/schemas/CallbackListener'
            discriminator:
              propertyName: kind
              mapping:
                callback: '#/components/schemas/CallbackListener'
                workflow: '#/components/schemas/WorkflowListener'
          type: array
      type: object
      required:
      - channel
      - latest
      - listener_count
      - retained_count
      - failing_count
      - kind
      - linked_to
      - incarnation
      - listeners
      title: ChannelDescription
    ChannelSummary:
      properties:
        channel:
          type: string
        latest:
          anyOf:
          - $ref: '#/components/schemas/Notification'
          - type: 'null'
        listener_count:
          type: integer
        retained_count:
          type: integer
        failing_count:
          type: integer
          description: The callbacks whose last post failed.
      type: object
      required:
      - channel
      - latest
      - listener_count
      - retained_count
      - failing_count
      title: ChannelSummary
    ChatEvent:
      properties:
        type:
          type: string
      additionalProperties: true
      type: object
      required:
      - type
      title: ChatEvent
      description: An event of another project's protocol, whose `type` says which other fields it has.
    ChildWorkflowExecutionEnded:
      properties:
        event_id:
          type: integer
        type:
          type: string
          enum:
          - ChildWorkflowExecutionCompleted
          - ChildWorkflowExecutionFailed
          - ChildWorkflowExecutionCanceled
          - ChildWorkflowExecutionTerminated
          - ChildWorkflowExecutionTimedOut
        event_time:
          type: string
          format: date-time
        initiated_event_id:
          type: integer
        workflow_id:
          type: string
        run_id:
          anyOf:
          - type: string
          - type: 'null'
        started_event_id:
          type: integer
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      type: object
      required:
      - event_id
      - type
      - event_time
      - initiated_event_id
      - workflow_id
      - run_id
      - started_event_id
      - result
      - failure
      title: ChildWorkflowExecutionEnded
      description: The end of the child's whole chain.
    ChildWorkflowExecutionStarted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: ChildWorkflowExecutionStarted
        event_time:
          type: string
          format: date-time
        initiated_event_id:
          type: integer
        workflow_id:
          type: string
        run_id:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - event_id
      - type
      - event_time
      - initiated_event_id
      - workflow_id
      - run_id
      title: ChildWorkflowExecutionStarted
    ClockChange:
      properties:
        auto_skip:
          type: boolean
          description: Whether the clock jumps by itself while a call waits for a result.
      additionalProperties: false
      type: object
      required:
      - auto_skip
      title: ClockChange
    ClockDescription:
      properties:
        now:
          type: string
          format: date-time
          description: The namespace's time.
        skipped_seconds:
          type: number
          description: How far that is ahead of the database's.
        auto_skip:
          type: boolean
      type: object
      required:
      - now
      - skipped_seconds
      - auto_skip
      title: ClockDescription
    CloseRecord:
      properties:
        offset:
          type: integer
        kind:
          type: string
          const: close
        time:
          type: string
          format: date-time
        status:
          type: string
          enum:
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        producer_id:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - offset
      - kind
      - time
      - status
      - result
      - failure
      - producer_id
      title: CloseRecord
      description: 'The last record: how the stream ended.'
    CloseRequest:
      properties:
        task_token:
          anyOf:
          - type: string
            maxLength: 65536
          - type: 'null'
          description: An activity's token, or a workflow task's together with `local_activity`.
        local_activity:
          anyOf:
          - $ref: '#/components/schemas/LocalActivity'
          - type: 'null'
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        status:
          anyOf:
          - type: string
            enum:
            - completed
            - failed
            - canceled
          - type: 'null'
          description: The default is `failed` with a failure, else `completed`.
      additionalProperties: false
      type: object
      title: CloseRequest
      examples:
      - result: done
    CloseStream:
      properties:
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        status:
          anyOf:
          - type: string
            enum:
            - completed
            - failed
            - canceled
          - type: 'null'
          description: The default is `failed` with a failure, else `completed`.
        stream_name:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        type:
          type: string
          const: CloseStream
      additionalProperties: false
      type: object
      required:
      - type
      title: CloseStream
    Command:
      title: Command
      discriminator:
        mapping:
          AppendStreamRecords: '#/components/schemas/AppendStreamRecords'
          CancelTimer: '#/components/schemas/CancelTimer'
          CancelWorkflowExecution: '#/components/schemas/CancelWorkflowExecution'
          CloseStream: '#/components/schemas/CloseStream'
          CompleteUpdate: '#/components/schemas/CompleteUpdate'
          CompleteWorkflowExecution: '#/components/schemas/CompleteWorkflowExecution'
          ContinueAsNewWorkflowExecution: '#/components/schemas/ContinueAsNewWorkflowExecution'
          CreateStream: '#/components/schemas/CreateStream'
          FailWorkflowExecution: '#/components/schemas/FailWorkflowExecution'
          ReadStream: '#/components/schemas/ReadStream'
          RecordMarker: '#/components/schemas/RecordMarker'
          RejectUpdate: '#/components/schemas/RejectUpdate'
          RequestCancelActivityTask: '#/components/schemas/RequestCancelActivityTask'
          RequestCancelExternalWorkflowExecution: '#/components/schemas/RequestCancelExternalWorkflowExecution'
          ScheduleActivityTask: '#/components/schemas/ScheduleActivityTask'
          SignalExternalWorkflowExecution: '#/components/schemas/SignalExternalWorkflowExecution'
          StartChildWorkflowExecution: '#/components/schemas/StartChildWorkflowExecution'
          StartTimer: '#/components/schemas/StartTimer'
          SubscribeNotificationChannel: '#/components/schemas/SubscribeNotificationChannel'
          SubscribeStream: '#/components/schemas/SubscribeStream'
          UnsubscribeNotificationChannel: '#/components/schemas/UnsubscribeNotificationChannel'
          UpsertMemo: '#/components/schemas/UpsertMemo'
          UpsertWorkflowSearchAttributes: '#/components/schemas/UpsertWorkflowSearchAttributes'
        propertyName: type
      oneOf:
      - $ref: '#/components/schemas/ScheduleActivityTask'
      - $ref: '#/components/schemas/RequestCancelActivityTask'
      - $ref: '#/components/schemas/StartTimer'
      - $ref: '#/components/schemas/CancelTimer'
      - $ref: '#/components/schemas/RecordMarker'
      - $ref: '#/components/schemas/StartChildWorkflowExecution'
      - $ref: '#/components/schemas/SignalExternalWorkflowExecution'
      - $ref: '#/components/schemas/RequestCancelExternalWorkflowExecution'
      - $ref: '#/components/schemas/CompleteUpdate'
      - $ref: '#/components/schemas/RejectUpdate'
      - $ref: '#/components/schemas/UpsertWorkflowSearchAttributes'
      - $ref: '#/components/schemas/UpsertMemo'
      - $ref: '#/components/schemas/CompleteWorkflowExecution'
      - $ref: '#/components/schemas/FailWorkflowExecution'
      - $ref: '#/components/schemas/CancelWorkflowExecution'
      - $ref: '#/components/schemas/ContinueAsNewWorkflowExecution'
      - $ref: '#/components/schemas/CreateStream'
      - $ref: '#/components/schemas/AppendStreamRecords'
      - $ref: '#/components/schemas/CloseStream'
      - $ref: '#/components/schemas/SubscribeStream'
      - $ref: '#/components/schemas/ReadStream'
      - $ref: '#/components/schemas/SubscribeNotificationChannel'
      - $ref: '#/components/schemas/UnsubscribeNotificationChannel'
    CompleteActivityTask:
      properties:
        task_token:
          type: string
          maxLength: 65536
        result: {}
        next_task:
          anyOf:
          - $ref: '#/components/schemas/EarlyTask'
          - type: 'null'
          description: Only for `tasks/complete`. It is stored if the run has no other news, or else ignored.
      additionalProperties: false
      type: object
      required:
      - task_token
      title: CompleteActivityTask
      examples:
      - result: Hello
        task_token: task-token
    CompleteUpdate:
      properties:
        type:
          type: string
          const: CompleteUpdate
        update_id:
          type: string
          minLength: 1
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - type
      - update_id
      title: CompleteUpdate
      description: The handler ran, and returned `result` or raised `failure`.
    CompleteWorkflowExecution:
      properties:
        type:
          type: string
          const: CompleteWorkflowExecution
        result: {}
      additionalProperties: false
      type: object
      required:
      - type
      title: CompleteWorkflowExecution
    CompleteWorkflowTask:
      properties:
        task_token:
          type: string
          maxLength: 65536
        commands:
          items:
            $ref: '#/components/schemas/Command'
          type: array
        flags:
          anyOf:
          - items:
              type: string
              minLength: 1
            type: array
            maxItems: 32
          - type: 'null'
          description: Recorded on the WorkflowTaskCompleted event, for a replay to read.
        auto_upgrade:
          type: boolean
          description: 'Do not pin the run: each task goes to the build that its queue sends new runs
            to.'
          default: false
      additionalProperties: false
      type: object
      required:
      - task_token
      title: CompleteWorkflowTask
      examples:
      - commands:
        - result: done
          type: CompleteWorkflowExecution
        task_token: task-token
    ConsumerDescription:
      properties:
        workflow_id:
          type: string
        run_id:
          type: string
        floor:
          type: integer
      type: object
      required:
      - workflow_id
      - run_id
      - floor
      title: ConsumerDescription
    ContinueAsNewWorkflowExecution:
      properties:
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        type:
          type: string
          const: ContinueAsNewWorkflowExecution
        cursors:
          anyOf:
          - items:
              $ref: '#/components/schemas/CarriedCursor'
            type: array
            maxItems: 1000
          - type: 'null'
          description: The subscriptions to carry on. The default is all, from where they stand.
        workflow_type:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        task_queue:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        run_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        task_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        memo:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
        search_attributes:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - type
      title: ContinueAsNewWorkflowExecution
      description: A start field that is left out keeps its value.
    CreateScheduleRequest:
      properties:
        spec:
          $ref: '#/components/schemas/ScheduleSpec'
        overlap:
          type: string
          enum:
          - skip
          - buffer_one
          - buffer_all
          - cancel_other
          - terminate_other
          - allow_all
          description: What happens to a time that comes while an earlier run is still open.
          default: skip
        catch_up_window:
          anyOf:
          - type: string
          - type: number
          description: After downtime, missed times older than this are skipped. Less than 10 s acts as
            10 s.
          default: 31536000s
          examples:
          - 1.5s
        pause_on_failure:
          type: boolean
          description: Pause when a run fails or times out, after any retries.
          default: false
        paused:
          type: boolean
          default: false
        note:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
        remaining_actions:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
          description: How many more runs the spec may start. Triggers and backfills are not counted.
        action:
          $ref: '#/components/schemas/ScheduleAction'
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - spec
      - action
      title: CreateScheduleRequest
      examples:
      - action:
          task_queue: reports
          workflow_type: Report
        spec:
          cron:
          - 30 2 * * *
          time_zone: America/New_York
    CreateStream:
      properties:
        stream_name:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        type:
          type: string
          const: CreateStream
        lifecycle:
          anyOf:
          - $ref: '#/components/schemas/Lifecycle'
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - type
      title: CreateStream
      description: With `stream_id`, creates that stream or adopts an open one of clients.
    CreateStreamRequest:
      properties:
        lifecycle:
          $ref: '#/components/schemas/Lifecycle'
      additionalProperties: false
      type: object
      title: CreateStreamRequest
      examples:
      - lifecycle:
          max_items: 100000
    CreateStreamResponse:
      properties:
        incarnation:
          type: string
        created:
          type: boolean
      type: object
      required:
      - incarnation
      - created
      title: CreateStreamResponse
    DataRecord:
      properties:
        offset:
          type: integer
        kind:
          type: string
          const: data
        time:
          type: string
          format: date-time
        body: {}
        topic:
          anyOf:
          - type: string
          - type: 'null'
        metadata:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
        producer_id:
          anyOf:
          - type: string
          - type: 'null'
        attempt:
          type: integer
        writer:
          type: integer
          description: A small number for one producer in one attempt.
      type: object
      required:
      - offset
      - kind
      - time
      - body
      - topic
      - metadata
      - producer_id
      - attempt
      - writer
      title: DataRecord
    EarlyTask:
      properties:
        commands:
          items:
            $ref: '#/components/schemas/Command'
          type: array
        flags:
          anyOf:
          - items:
              type: string
              minLength: 1
            type: array
            maxItems: 32
          - type: 'null'
          description: Recorded on the WorkflowTaskCompleted event, for a replay to read.
        identity:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        build_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        previous_started_event_id:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          description: Where the task before it started. The worker has run that one too.
        previous_started_time:
          type: string
          format: date-time
        started_event_id:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          description: The id that the worker expects its WorkflowTaskStarted event to get.
        continue_as_new_suggested:
          type: boolean
          description: What the worker expects that event to say.
          default: false
      additionalProperties: false
      type: object
      required:
      - previous_started_event_id
      - previous_started_time
      - started_event_id
      title: EarlyTask
      description: The workflow task that an activity's result calls for, which the worker has run already.
    Empty:
      properties: {}
      type: object
      title: Empty
      description: A success with nothing to say.
    Endpoint:
      properties:
        url:
          type: string
          maxLength: 2048
          description: It must match one of the server's `--callback-allow` patterns.
        headers:
          additionalProperties:
            type: string
          type: object
          maxProperties: 32
          default: {}
        secret:
          anyOf:
          - type: string
            maxLength: 256
          - type: 'null'
          description: 'Signs each post as Standard Webhooks do: `whsec_` and a base64 key, or the key
            as text.'
      additionalProperties: false
      type: object
      required:
      - url
      title: Endpoint
      description: Where notifications are posted.
    ExternalDelivered:
      properties:
        event_id:
          type: integer
        type:
          type: string
          enum:
          - ExternalWorkflowExecutionSignaled
          - ExternalWorkflowExecutionCancelRequested
        event_time:
          type: string
          format: date-time
        initiated_event_id:
          type: integer
        workflow_id:
          type: string
        run_id:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - event_id
      - type
      - event_time
      - initiated_event_id
      - workflow_id
      - run_id
      title: ExternalDelivered
    ExternalFailed:
      properties:
        event_id:
          type: integer
        type:
          type: string
          enum:
          - StartChildWorkflowExecutionFailed
          - SignalExternalWorkflowExecutionFailed
          - RequestCancelExternalWorkflowExecutionFailed
        event_time:
          type: string
          format: date-time
        initiated_event_id:
          type: integer
        workflow_id:
          type: string
        run_id:
          anyOf:
          - type: string
          - type: 'null'
        cause:
          type: string
          description: The reason that the same call over HTTP would have given.
        failure:
          $ref: '#/components/schemas/Failure'
      type: object
      required:
      - event_id
      - type
      - event_time
      - initiated_event_id
      - workflow_id
      - run_id
      - cause
      - failure
      title: ExternalFailed
    FailActivityTask:
      properties:
        task_token:
          type: string
          maxLength: 65536
        failure:
          $ref: '#/components/schemas/Failure'
        details:
          description: If given, the heartbeat details for the next attempt.
      additionalProperties: false
      type: object
      required:
      - task_token
      - failure
      title: FailActivityTask
    FailWorkflowExecution:
      properties:
        type:
          type: string
          const: FailWorkflowExecution
        failure:
          $ref: '#/components/schemas/Failure'
      additionalProperties: false
      type: object
      required:
      - type
      - failure
      title: FailWorkflowExecution
    FailWorkflowTask:
      properties:
        task_token:
          type: string
          maxLength: 65536
        failure:
          $ref: '#/components/schemas/Failure'
        cause:
          type: string
          enum:
          - worker_failure
          - nondeterminism
          - payload_too_large
          default: worker_failure
      additionalProperties: false
      type: object
      required:
      - task_token
      - failure
      title: FailWorkflowTask
    FailingCallback:
      properties:
        kind:
          type: string
          const: callback
        listener_id:
          type: string
        url:
          type: string
          description: A caller with only read access gets the scheme and host, since the rest may hold
            a secret.
        header_names:
          items:
            type: string
          type: array
        signed:
          type: boolean
        delivered_counter:
          anyOf:
          - type: integer
          - type: 'null'
        in_flight_counter:
          anyOf:
          - type: integer
          - type: 'null'
        pending_counter:
          anyOf:
          - type: integer
          - type: 'null'
        attempts:
          type: integer
          description: How many posts have failed since the last that was delivered.
        last_error:
          anyOf:
          - type: string
          - type: 'null'
          description: Set until a post is delivered. With no `in_flight_counter`, the server has given
            up.
        next_attempt_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        channel:
          type: string
        linked_to:
          anyOf:
          - $ref: '#/components/schemas/LinkedTo'
          - type: 'null'
          description: The run that has the channel. For an owned stream's channel, the first run of its
            chain.
        has_ended:
          type: boolean
          description: Its channel has ended or has no address any more, so it cannot be described.
      type: object
      required:
      - kind
      - listener_id
      - url
      - header_names
      - signed
      - delivered_counter
      - in_flight_counter
      - pending_counter
      - attempts
      - last_error
      - next_attempt_time
      - channel
      - linked_to
      - has_ended
      title: FailingCallback
    FailingCallbackList:
      properties:
        callbacks:
          items:
            $ref: '#/components/schemas/FailingCallback'
          type: array
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - callbacks
      - next_page_token
      title: FailingCallbackList
    Failure:
      properties:
        message:
          type: string
        type:
          anyOf:
          - type: string
          - type: 'null'
        details: {}
        non_retryable:
          type: boolean
          default: false
        stack_trace:
          anyOf:
          - type: string
          - type: 'null'
        cause:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        application:
          type: boolean
          description: Whether `type` is a name from the user's code, even if it is "Timeout" or "Canceled".
          default: false
        next_retry_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Wait this long before the next attempt, in place of the retry policy's interval.
          examples:
          - 1.5s
      type: object
      required:
      - message
      title: Failure
      description: Why something failed.
      examples:
      - message: The card was declined.
        type: PaymentError
    FeedEvent:
      properties:
        source:
          type: string
        record:
          anyOf:
          - $ref: '#/components/schemas/StreamRecord'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
      type: object
      required:
      - source
      title: FeedEvent
      description: A record of one source, or the error that ended that source.
    FinishWritingRequest:
      properties:
        producer_id:
          type: string
          minLength: 1
      additionalProperties: false
      type: object
      required:
      - producer_id
      title: FinishWritingRequest
    FollowedNotification:
      properties:
        channel:
          type: string
        counter:
          type: integer
        position:
          anyOf:
          - type: string
          - type: 'null'
        metadata:
          additionalProperties: true
          type: object
        linked_to:
          anyOf:
          - $ref: '#/components/schemas/LinkedTo'
          - type: 'null'
        gap:
          type: boolean
          description: Present, and true, on the first notification after a gap.
      type: object
      required:
      - channel
      - counter
      - position
      - metadata
      - linked_to
      title: FollowedNotification
    HeartbeatResponse:
      properties:
        cancel_requested:
          type: boolean
      type: object
      required:
      - cancel_requested
      title: HeartbeatResponse
    HistoryEvent:
      title: HistoryEvent
      discriminator:
        mapping:
          ActivityTaskCancelRequested: '#/components/schemas/ActivityTaskCancelRequested'
          ActivityTaskCanceled: '#/components/schemas/ActivityTaskCanceled'
          ActivityTaskCompleted: '#/components/schemas/ActivityTaskCompleted'
          ActivityTaskFailed: '#/components/schemas/ActivityTaskFailed'
          ActivityTaskScheduled: '#/components/schemas/ActivityTaskScheduled'
          ActivityTaskStarted: '#/components/schemas/ActivityTaskStarted'
          ActivityTaskTimedOut: '#/components/schemas/ActivityTaskTimedOut'
          ChildWorkflowExecutionCanceled: '#/components/schemas/ChildWorkflowExecutionEnded'
          ChildWorkflowExecutionCompleted: '#/components/schemas/ChildWorkflowExecutionEnded'
          ChildWorkflowExecutionFailed: '#/components/schemas/ChildWorkflowExecutionEnded'
          ChildWorkflowExecutionStarted: '#/components/schemas/ChildWorkflowExecutionStarted'
          ChildWorkflowExecutionTerminated: '#/components/schemas/ChildWorkflowExecutionEnded'
          ChildWorkflowExecutionTimedOut: '#/components/schemas/ChildWorkflowExecutionEnded'
          ExternalWorkflowExecutionCancelRequested: '#/components/schemas/ExternalDelivered'
          ExternalWorkflowExecutionSignaled: '#/components/schemas/ExternalDelivered'
          MarkerRecorded: '#/components/schemas/MarkerRecorded'
          MemoUpserted: '#/components/schemas/MemoUpserted'
          NotificationChannelSubscribed: '#/components/schemas/NotificationChannelSubscribed'
          NotificationChannelUnsubscribed: '#/components/schemas/NotificationChannelUnsubscribed'
          RequestCancelExternalWorkflowExecutionFailed: '#/components/schemas/ExternalFailed'
          RequestCancelExternalWorkflowExecutionInitiated: '#/components/schemas/RequestCancelExternalWorkflowExecutionInitiated'
          SignalExternalWorkflowExecutionFailed: '#/components/schemas/ExternalFailed'
          SignalExternalWorkflowExecutionInitiated: '#/components/schemas/SignalExternalWorkflowExecutionInitiated'
          StartChildWorkflowExecutionFailed: '#/components/schemas/ExternalFailed'
          StartChildWorkflowExecutionInitiated: '#/components/schemas/StartChildWorkflowExecutionInitiated'
          TimerCanceled: '#/components/schemas/TimerCanceled'
          TimerFired: '#/components/schemas/TimerFired'
          TimerStarted: '#/components/schemas/TimerStarted'
          UpsertWorkflowSearchAttributes: '#/components/schemas/UpsertWorkflowSearchAttributesEvent'
          WorkflowExecutionCancelRequested: '#/components/schemas/WorkflowExecutionCancelRequested'
          WorkflowExecutionCanceled: '#/components/schemas/WorkflowExecutionCanceled'
          WorkflowExecutionCompleted: '#/components/schemas/WorkflowExecutionCompleted'
          WorkflowExecutionContinuedAsNew: '#/components/schemas/WorkflowExecutionContinuedAsNew'
          WorkflowExecutionFailed: '#/components/schemas/WorkflowExecutionFailed'
          WorkflowExecutionSignaled: '#/components/schemas/WorkflowExecutionSignaled'
          WorkflowExecutionStarted: '#/components/schemas/WorkflowExecutionStarted'
          WorkflowExecutionTerminated: '#/components/schemas/WorkflowExecutionTerminated'
          WorkflowExecutionTimedOut: '#/components/schemas/WorkflowExecutionTimedOut'
          WorkflowExecutionUpdateCompleted: '#/components/schemas/WorkflowExecutionUpdateCompleted'
          WorkflowExecutionUpdateRejected: '#/components/schemas/WorkflowExecutionUpdateRejected'
          WorkflowExecutionUpdateRequested: '#/components/schemas/WorkflowExecutionUpdateRequested'
          WorkflowStreamClosed: '#/components/schemas/WorkflowStreamClosed'
          WorkflowStreamCommandFailed: '#/components/schemas/WorkflowStreamCommandFailed'
          WorkflowStreamCreated: '#/components/schemas/WorkflowStreamCreated'
          WorkflowStreamReadCompleted: '#/components/schemas/WorkflowStreamReadCompleted'
          WorkflowStreamReadStarted: '#/components/schemas/WorkflowStreamReadStarted'
          WorkflowStreamRecordsAppended: '#/components/schemas/WorkflowStreamRecordsAppended'
          WorkflowStreamSubscribed: '#/components/schemas/WorkflowStreamSubscribed'
          WorkflowTaskCompleted: '#/components/schemas/WorkflowTaskCompleted'
          WorkflowTaskFailed: '#/components/schemas/WorkflowTaskFailed'
          WorkflowTaskScheduled: '#/components/schemas/WorkflowTaskScheduled'
          WorkflowTaskStarted: '#/components/schemas/WorkflowTaskStarted'
          WorkflowTaskTimedOut: '#/components/schemas/WorkflowTaskTimedOut'
        propertyName: type
      oneOf:
      - $ref: '#/components/schemas/WorkflowExecutionStarted'
      - $ref: '#/components/schemas/WorkflowTaskScheduled'
      - $ref: '#/components/schemas/WorkflowTaskStarted'
      - $ref: '#/components/schemas/WorkflowTaskCompleted'
      - $ref: '#/components/schemas/WorkflowTaskFailed'
      - $ref: '#/components/schemas/WorkflowTaskTimedOut'
      - $ref: '#/components/schemas/ActivityTaskScheduled'
      - $ref: '#/components/schemas/ActivityTaskCancelRequested'
      - $ref: '#/components/schemas/ActivityTaskStarted'
      - $ref: '#/components/schemas/ActivityTaskCompleted'
      - $ref: '#/components/schemas/ActivityTaskFailed'
      - $ref: '#/components/schemas/ActivityTaskTimedOut'
      - $ref: '#/components/schemas/ActivityTaskCanceled'
      - $ref: '#/components/schemas/TimerStarted'
      - $ref: '#/components/schemas/TimerCanceled'
      - $ref: '#/components/schemas/TimerFired'
      - $ref: '#/components/schemas/MarkerRecorded'
      - $ref: '#/components/schemas/UpsertWorkflowSearchAttributesEvent'
      - $ref: '#/components/schemas/MemoUpserted'
      - $ref: '#/components/schemas/WorkflowExecutionSignaled'
      - $ref: '#/components/schemas/WorkflowExecutionUpdateRequested'
      - $ref: '#/components/schemas/WorkflowExecutionUpdateCompleted'
      - $ref: '#/components/schemas/WorkflowExecutionUpdateRejected'
      - $ref: '#/components/schemas/WorkflowExecutionCancelRequested'
      - $ref: '#/components/schemas/StartChildWorkflowExecutionInitiated'
      - $ref: '#/components/schemas/SignalExternalWorkflowExecutionInitiated'
      - $ref: '#/components/schemas/RequestCancelExternalWorkflowExecutionInitiated'
      - $ref: '#/components/schemas/ChildWorkflowExecutionStarted'
      - $ref: '#/components/schemas/ChildWorkflowExecutionEnded'
      - $ref: '#/components/schemas/ExternalDelivered'
      - $ref: '#/components/schemas/ExternalFailed'
      - $ref: '#/components/schemas/WorkflowExecutionCompleted'
      - $ref: '#/components/schemas/WorkflowExecutionFailed'
      - $ref: '#/components/schemas/WorkflowExecutionCanceled'
      - $ref: '#/components/schemas/WorkflowExecutionTerminated'
      - $ref: '#/components/schemas/WorkflowExecutionTimedOut'
      - $ref: '#/components/schemas/WorkflowExecutionContinuedAsNew'
      - $ref: '#/components/schemas/WorkflowStreamCreated'
      - $ref: '#/components/schemas/WorkflowStreamRecordsAppended'
      - $ref: '#/components/schemas/WorkflowStreamClosed'
      - $ref: '#/components/schemas/WorkflowStreamSubscribed'
      - $ref: '#/components/schemas/WorkflowStreamReadStarted'
      - $ref: '#/components/schemas/WorkflowStreamReadCompleted'
      - $ref: '#/components/schemas/WorkflowStreamCommandFailed'
      - $ref: '#/components/schemas/NotificationChannelSubscribed'
      - $ref: '#/components/schemas/NotificationChannelUnsubscribed'
    HistoryResponse:
      properties:
        run_id:
          type: string
        events:
          items:
            $ref: '#/components/schemas/HistoryEvent'
          type: array
        stream_slices:
          items:
            $ref: '#/components/schemas/StreamSlice'
          type: array
        next_event_id:
          type: integer
          description: Where the next page starts.
        has_more:
          type: boolean
          description: The history had more events already.
        done:
          type: boolean
          description: The run is closed, and this page holds its last event.
      type: object
      required:
      - run_id
      - events
      - stream_slices
      - next_event_id
      - has_more
      - done
      title: HistoryResponse
    ItemProblem:
      properties:
        code:
          type: string
          description: The gRPC status name, such as `failed_precondition`.
        reason:
          type: string
          description: A stable word to branch on, such as `stream_closed`.
        message:
          type: string
          description: What went wrong and what to do, for people.
        details:
          additionalProperties: true
          type: object
        status:
          type: integer
          description: The HTTP status that a call of its own would have had.
      type: object
      required:
      - code
      - reason
      - message
      - details
      - status
      title: ItemProblem
      description: Why one item of a call that carries many was refused.
    Lifecycle:
      properties:
        retention:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: How long the stream stays after its close. Unset, it is the namespace's.
          examples:
          - 1.5s
        max_items:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 1
          - type: 'null'
        max_bytes:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 1
          - type: 'null'
        max_age:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        on_full:
          type: string
          enum:
          - drop_oldest
          - refuse
          default: drop_oldest
      type: object
      title: Lifecycle
    Limit:
      properties:
        concurrency:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 1
          - type: 'null'
          description: How many may run at once.
        rate:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 1
          - type: 'null'
          description: How many may start within any `period`.
        period:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        key:
          type: string
          minLength: 1
      type: object
      required:
      - key
      title: Limit
      description: All work of the namespace that names the same key shares the limit.
    LimitDescription:
      properties:
        key:
          type: string
        concurrency:
          anyOf:
          - type: integer
          - type: 'null'
        rate:
          anyOf:
          - type: integer
          - type: 'null'
        period:
          anyOf:
          - type: string
          - type: 'null'
          description: These three are the numbers in force.
          examples:
          - 1.5s
        overridden:
          type: boolean
        paused_until:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        running:
          type: integer
        waiting:
          type: integer
        recent_starts:
          type: integer
          description: How many starts count against the rate now.
        full:
          type: boolean
          description: Nothing more may start now.
      type: object
      required:
      - key
      - concurrency
      - rate
      - period
      - overridden
      - paused_until
      - running
      - waiting
      - recent_starts
      - full
      title: LimitDescription
    LimitList:
      properties:
        limits:
          items:
            $ref: '#/components/schemas/LimitDescription'
          type: array
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - limits
      - next_page_token
      title: LimitList
    LinkedTo:
      properties:
        workflow_id:
          type: string
        run_id:
          type: string
      type: object
      required:
      - workflow_id
      - run_id
      title: LinkedTo
    ListChannelsResponse:
      properties:
        channels:
          items:
            $ref: '#/components/schemas/ChannelSummary'
          type: array
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - channels
      - next_page_token
      title: ListChannelsResponse
    LocalActivity:
      properties:
        id:
          type: string
          minLength: 1
        attempt:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1
      additionalProperties: false
      type: object
      required:
      - id
      title: LocalActivity
    MarkerRecorded:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: MarkerRecorded
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        marker_name:
          type: string
        details: {}
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - marker_name
      - details
      title: MarkerRecorded
    MemoUpserted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: MemoUpserted
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        memo:
          additionalProperties: true
          type: object
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - memo
      title: MemoUpserted
    MendRequest:
      properties:
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      additionalProperties: false
      type: object
      title: MendRequest
    MoveBuildRequest:
      properties:
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        build_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The default is the build that the task queue sends new runs to.
      additionalProperties: false
      type: object
      title: MoveBuildRequest
    NamedStart:
      properties:
        workflow_id:
          type: string
          minLength: 1
        start:
          $ref: '#/components/schemas/StartRequest'
      additionalProperties: false
      type: object
      required:
      - workflow_id
      - start
      title: NamedStart
    NamespaceChange:
      properties:
        name:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: If given, the namespace's present name.
        retention:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: 'How long closed runs and streams are kept: 7 days by default.'
          examples:
          - 1.5s
        settings:
          additionalProperties: true
          type: object
          description: Values by dotted name, such as `stream.enabled`.
        active_cluster:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The cluster that serves this namespace. By default, the one that is called.
        access:
          anyOf:
          - type: string
          - type: 'null'
          description: Ignored, so that a description can be sent back as a change.
      additionalProperties: false
      type: object
      title: NamespaceChange
      description: What is left out stays as it is, and `null` restores a default.
      examples:
      - settings:
          stream.enabled: true
    NamespaceDescription:
      properties:
        name:
          type: string
        retention:
          examples:
          - 1.5s
          type: string
        active_cluster:
          anyOf:
          - type: string
          - type: 'null'
        settings:
          additionalProperties: true
          type: object
          description: Every setting as it now applies, defaults included.
        access:
          type: string
          enum:
          - read
          - write
          - admin
          description: What the caller may do in it.
      type: object
      required:
      - name
      - retention
      - active_cluster
      - settings
      - access
      title: NamespaceDescription
    NamespacePage:
      properties:
        namespaces:
          items:
            $ref: '#/components/schemas/NamespaceDescription'
          type: array
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - namespaces
      - next_page_token
      title: NamespacePage
    NewNamespace:
      properties:
        name:
          type: string
          minLength: 1
        retention:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: 'How long closed runs and streams are kept: 7 days by default.'
          examples:
          - 1.5s
        settings:
          additionalProperties: true
          type: object
          description: Values by dotted name, such as `stream.enabled`.
        active_cluster:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The cluster that serves this namespace. By default, the one that is called.
        access:
          anyOf:
          - type: string
          - type: 'null'
          description: Ignored, so that a description can be sent back as a change.
      additionalProperties: false
      type: object
      required:
      - name
      title: NewNamespace
      description: A namespace to create.
      examples:
      - name: orders
        retention: 3d
        settings:
          stream.enabled: true
    NewRecord:
      properties:
        body: {}
        topic:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        metadata:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - body
      title: NewRecord
    NoteRequest:
      properties:
        note:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
      additionalProperties: false
      type: object
      title: NoteRequest
    Notification:
      properties:
        channel:
          type: string
        counter:
          type: integer
        position:
          anyOf:
          - type: string
          - type: 'null'
        metadata:
          additionalProperties: true
          type: object
        linked_to:
          anyOf:
          - $ref: '#/components/schemas/LinkedTo'
          - type: 'null'
      type: object
      required:
      - channel
      - counter
      - position
      - metadata
      - linked_to
      title: Notification
      description: A hint that something has moved on. Only `counter` is ever compared.
    NotificationChannelSubscribed:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: NotificationChannelSubscribed
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        channel:
          type: string
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - channel
      title: NotificationChannelSubscribed
    NotificationChannelUnsubscribed:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: NotificationChannelUnsubscribed
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        channel:
          type: string
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - channel
      title: NotificationChannelUnsubscribed
    NotifyRequest:
      properties:
        counter:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 1
          - type: 'null'
          description: The default is the latest plus one.
        position:
          anyOf:
          - type: string
          - type: 'null'
          description: Opaque text that tells receivers where to look.
        metadata:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
      additionalProperties: false
      type: object
      title: NotifyRequest
      examples:
      - position: page-7
    NotifyResponse:
      properties:
        listener_count:
          type: integer
          description: The workflows and callbacks that listen.
        advanced:
          type: boolean
          description: The counter was above the channel's latest.
        latest_counter:
          type: integer
      type: object
      required:
      - listener_count
      - advanced
      - latest_counter
      title: NotifyResponse
    OpenStream:
      properties:
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        incarnation:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - stream_name
      - stream_id
      - incarnation
      title: OpenStream
    OverrideLimitRequest:
      properties:
        concurrency:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 1
          - type: 'null'
          description: How many may run at once.
        rate:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 1
          - type: 'null'
          description: How many may start within any `period`.
        period:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        paused_until:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: Nothing starts before this time. What is running goes on.
      additionalProperties: false
      type: object
      title: OverrideLimitRequest
      description: What is left out stays as it is, and a null removes that part of the override.
    Owner:
      properties:
        workflow_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        activity_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      type: object
      title: Owner
      description: A workflow's run chain, or a standalone activity.
    Parent:
      properties:
        workflow_id:
          type: string
        run_id:
          type: string
        initiated_event_id:
          type: integer
      type: object
      required:
      - workflow_id
      - run_id
      - initiated_event_id
      title: Parent
    PendingActivity:
      properties:
        start_to_close_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_close_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_start_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        heartbeat_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        priority:
          type: integer
        fairness_key:
          anyOf:
          - type: string
          - type: 'null'
        limits:
          items:
            $ref: '#/components/schemas/Limit'
          type: array
        state:
          type: string
          enum:
          - backing_off
          - scheduled
          - started
        attempt:
          type: integer
        next_attempt_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        started_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        last_failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        waiting_for:
          anyOf:
          - type: string
            enum:
            - resume
            - limit
            - build
            - backoff
            - worker
          - type: 'null'
          description: 'Why it is not running: its `backoff`, a `resume`, a `limit`, a `build` that has
            no worker,

            or any `worker`.'
        blocked_by:
          anyOf:
          - type: string
          - type: 'null'
          description: The key of that limit.
        build_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The only build that may take it.
        activity_id:
          type: string
        activity_type:
          type: string
        task_queue:
          type: string
        scheduled_event_id:
          type: integer
        scheduled_time:
          type: string
          format: date-time
        identity:
          anyOf:
          - type: string
          - type: 'null'
        heartbeat_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        heartbeat_details: {}
        cancel_requested:
          type: boolean
        summary:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - start_to_close_timeout
      - schedule_to_close_timeout
      - schedule_to_start_timeout
      - heartbeat_timeout
      - priority
      - fairness_key
      - limits
      - state
      - attempt
      - next_attempt_time
      - started_time
      - last_failure
      - waiting_for
      - blocked_by
      - build_id
      - activity_id
      - activity_type
      - task_queue
      - scheduled_event_id
      - scheduled_time
      - identity
      - heartbeat_time
      - heartbeat_details
      - cancel_requested
      - summary
      title: PendingActivity
    PendingBackfill:
      properties:
        next_time:
          type: string
          format: date-time
        end_time:
          type: string
          format: date-time
        overlap:
          type: string
          enum:
          - skip
          - buffer_one
          - buffer_all
          - cancel_other
          - terminate_other
          - allow_all
      type: object
      required:
      - next_time
      - end_time
      - overlap
      title: PendingBackfill
    PendingChild:
      properties:
        workflow_id:
          type: string
        workflow_type:
          type: string
        run_id:
          anyOf:
          - type: string
          - type: 'null'
        initiated_event_id:
          type: integer
        parent_close_policy:
          type: string
          enum:
          - terminate
          - request_cancel
          - abandon
        summary:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - workflow_id
      - workflow_type
      - run_id
      - initiated_event_id
      - parent_close_policy
      - summary
      title: PendingChild
    PendingCounts:
      properties:
        activities:
          type: integer
        failing_activities:
          type: integer
        timers:
          type: integer
        children:
          type: integer
        updates:
          type: integer
      type: object
      title: PendingCounts
      description: All that is pending, however many are listed.
      required:
      - activities
      - failing_activities
      - timers
      - children
      - updates
    PendingTask:
      properties:
        state:
          type: string
          enum:
          - backing_off
          - scheduled
          - started
        attempt:
          type: integer
        next_attempt_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        started_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        last_failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        waiting_for:
          anyOf:
          - type: string
            enum:
            - resume
            - limit
            - build
            - backoff
            - worker
          - type: 'null'
          description: 'Why it is not running: its `backoff`, a `resume`, a `limit`, a `build` that has
            no worker,

            or any `worker`.'
        blocked_by:
          anyOf:
          - type: string
          - type: 'null'
          description: The key of that limit.
        build_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The only build that may take it.
      type: object
      required:
      - state
      - attempt
      - next_attempt_time
      - started_time
      - last_failure
      - waiting_for
      - blocked_by
      - build_id
      title: PendingTask
    PendingTimer:
      properties:
        timer_id:
          type: string
        started_event_id:
          type: integer
        fire_time:
          type: string
          format: date-time
        summary:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - timer_id
      - started_event_id
      - fire_time
      - summary
      title: PendingTimer
    PollChannelResponse:
      properties:
        notifications:
          items:
            $ref: '#/components/schemas/Notification'
          type: array
        incarnation:
          anyOf:
          - type: string
          - type: 'null'
        gap:
          type: boolean
          description: Some notifications above `after_counter` are no longer kept, or the read started
            over.
      type: object
      required:
      - notifications
      - incarnation
      - gap
      title: PollChannelResponse
    PollRequest:
      properties:
        identity:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        max_tasks:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1
        wait:
          anyOf:
          - type: string
          - type: number
          default: 0s
          examples:
          - 1.5s
        build_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The version of the worker's code. A run's first completed task pins it to that
            build.
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Repeating it returns the tasks that this poll was given and that are still running.
        first_try:
          type: boolean
          description: Promises that `request_id` has not been sent before, which saves looking for its
            tasks.
          default: false
      additionalProperties: false
      type: object
      title: PollRequest
      examples:
      - identity: worker-1
        wait: 30s
    Problem:
      properties:
        code:
          type: string
          description: The gRPC status name, such as `failed_precondition`.
        reason:
          type: string
          description: A stable word to branch on, such as `stream_closed`.
        message:
          type: string
          description: What went wrong and what to do, for people.
        details:
          additionalProperties: true
          type: object
      type: object
      required:
      - code
      - reason
      - message
      - details
      title: Problem
      description: The body of every error, and the data of an SSE `problem` event.
    ProducerDescription:
      properties:
        producer_id:
          anyOf:
          - type: string
          - type: 'null'
        attempt:
          type: integer
        writer:
          type: integer
        sequence:
          anyOf:
          - type: integer
          - type: 'null'
        finished:
          type: boolean
        withdrawn_from:
          anyOf:
          - type: integer
          - type: 'null'
        last_append_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
      type: object
      required:
      - producer_id
      - attempt
      - writer
      - sequence
      - finished
      - withdrawn_from
      - last_append_time
      title: ProducerDescription
    Query:
      properties:
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
        name:
          type: string
      type: object
      required:
      - input
      - name
      title: Query
    QueryRequest:
      properties:
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        wait:
          anyOf:
          - type: string
          - type: number
          default: 10s
          examples:
          - 1.5s
      additionalProperties: false
      type: object
      title: QueryRequest
      examples:
      - input:
          last: 10
    QueryResponse:
      properties:
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      type: object
      title: QueryResponse
      required:
      - result
      - failure
    Ramp:
      properties:
        build_id:
          type: string
          minLength: 1
        percent:
          type: integer
          maximum: 100
          minimum: 0
          description: Its share of new runs, chosen by a hash of the workflow id.
      type: object
      required:
      - build_id
      - percent
      title: Ramp
    ReadResponse:
      properties:
        records:
          items:
            $ref: '#/components/schemas/StreamRecord'
          type: array
        next_offset:
          type: integer
        base_offset:
          type: integer
        head_offset:
          type: integer
        closed:
          type: boolean
        done:
          type: boolean
          description: The page ends with the close.
        incarnation:
          type: string
      type: object
      required:
      - records
      - next_offset
      - base_offset
      - head_offset
      - closed
      - done
      - incarnation
      title: ReadResponse
    ReadStream:
      properties:
        topic:
          items:
            type: string
            minLength: 1
          type: array
          maxItems: 100
        topic_prefix:
          items:
            type: string
            minLength: 1
          type: array
          maxItems: 100
        stream_name:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
          description: Whose `stream_name` it is. The default is the workflow's own chain.
        from_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
        start:
          anyOf:
          - type: string
            enum:
            - earliest
            - tail
          - type: 'null'
        max_records:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
        wake_only:
          type: boolean
          description: Deliver no records. Park until there is a match, the stream closes or `wait` runs
            out.
          default: false
        wait:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: The default is for ever.
          examples:
          - 1.5s
        create_wait:
          anyOf:
          - type: string
          - type: number
          description: How long a `wake_only` read waits for a stream that does not exist yet.
          default: 0s
          examples:
          - 1.5s
        type:
          type: string
          const: ReadStream
      additionalProperties: false
      type: object
      required:
      - type
      title: ReadStream
    ReadToken:
      properties:
        token:
          type: string
          description: Send it as `?access_token=` or as a bearer token.
        expire_time:
          type: string
          format: date-time
      type: object
      required:
      - token
      - expire_time
      title: ReadToken
    ReadTokenRequest:
      properties:
        sources:
          items:
            type: string
            maxLength: 65536
          type: array
          maxItems: 100
          minItems: 1
          description: The streams' paths below the namespace, with ids percent-encoded. They need not
            exist yet.
        ttl:
          anyOf:
          - type: string
          - type: number
          description: How long the token lasts. It never outlives the caller's own.
          default: 900s
          examples:
          - 1.5s
      additionalProperties: false
      type: object
      required:
      - sources
      title: ReadTokenRequest
      examples:
      - sources:
        - workflows/chat-1/streams/output
    RecentPoller:
      properties:
        kind:
          type: string
          enum:
          - workflow
          - activity
        identity:
          anyOf:
          - type: string
          - type: 'null'
        last_poll_time:
          type: string
          format: date-time
        active:
          type: boolean
          description: It was polling within the last 15 seconds. A worker with no free slot is not.
        build_id:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - kind
      - identity
      - last_poll_time
      - active
      - build_id
      title: RecentPoller
    RecordMarker:
      properties:
        type:
          type: string
          const: RecordMarker
        marker_name:
          type: string
          minLength: 1
        details: {}
      additionalProperties: false
      type: object
      required:
      - type
      - marker_name
      title: RecordMarker
    RegisterConsumerRequest:
      properties:
        from_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
        start:
          anyOf:
          - type: string
            enum:
            - earliest
            - tail
          - type: 'null'
        last_n:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 1
          - type: 'null'
          description: Begin at the newest n data records that match and are not withdrawn.
        consumer_workflow_id:
          type: string
          minLength: 1
        consumer_run_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - consumer_workflow_id
      title: RegisterConsumerRequest
    RegisterConsumerResponse:
      properties:
        start_offset:
          type: integer
        known_head:
          type: integer
        stream_absent:
          type: boolean
      type: object
      required:
      - start_offset
      - known_head
      - stream_absent
      title: RegisterConsumerResponse
    RegisterRequest:
      properties:
        callback:
          $ref: '#/components/schemas/Endpoint'
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The listener's id. The default is a random one.
      additionalProperties: false
      type: object
      required:
      - callback
      title: RegisterRequest
      examples:
      - callback:
          url: https://hooks.example.com/orders
    RegisterResponse:
      properties:
        listener_id:
          type: string
        warning:
          anyOf:
          - type: string
          - type: 'null'
          description: Present when the callback is registered but may not work as you expect.
      type: object
      required:
      - listener_id
      title: RegisterResponse
    RejectUpdate:
      properties:
        type:
          type: string
          const: RejectUpdate
        update_id:
          type: string
          minLength: 1
        failure:
          $ref: '#/components/schemas/Failure'
      additionalProperties: false
      type: object
      required:
      - type
      - update_id
      - failure
      title: RejectUpdate
    Replies:
      properties:
        workflow_tasks:
          items:
            $ref: '#/components/schemas/CompleteWorkflowTask'
          type: array
          maxItems: 200
        activity_tasks:
          items:
            $ref: '#/components/schemas/CompleteActivityTask'
          type: array
          maxItems: 200
      additionalProperties: false
      type: object
      title: Replies
      description: Each entry is handled as its own call would be, and succeeds or fails by itself.
      examples:
      - activity_tasks:
        - result: Hello
          task_token: task-token
    RepliesResponse:
      properties:
        errors:
          items:
            $ref: '#/components/schemas/ReplyError'
          type: array
          description: The completions that are not listed here were stored.
        started_times:
          items:
            anyOf:
            - type: string
              format: date-time
            - type: 'null'
          type: array
          description: 'If any `next_task` was stored: for each of `activity_tasks`, when that started,
            or null.'
      type: object
      required:
      - errors
      title: RepliesResponse
    ReplyError:
      properties:
        code:
          type: string
          description: The gRPC status name, such as `failed_precondition`.
        reason:
          type: string
          description: A stable word to branch on, such as `stream_closed`.
        message:
          type: string
          description: What went wrong and what to do, for people.
        details:
          additionalProperties: true
          type: object
        status:
          type: integer
          description: The HTTP status that a call of its own would have had.
        task_token:
          type: string
      type: object
      required:
      - code
      - reason
      - message
      - details
      - status
      - task_token
      title: ReplyError
    RequestCancelActivityTask:
      properties:
        type:
          type: string
          const: RequestCancelActivityTask
        activity_id:
          type: string
          minLength: 1
      additionalProperties: false
      type: object
      required:
      - type
      - activity_id
      title: RequestCancelActivityTask
    RequestCancelExternalWorkflowExecution:
      properties:
        workflow_id:
          type: string
          minLength: 1
        run_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        first_run_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Reach only the chain that began with this run, whichever of its runs is open.
        type:
          type: string
          const: RequestCancelExternalWorkflowExecution
      additionalProperties: false
      type: object
      required:
      - workflow_id
      - type
      title: RequestCancelExternalWorkflowExecution
    RequestCancelExternalWorkflowExecutionInitiated:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: RequestCancelExternalWorkflowExecutionInitiated
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        workflow_id:
          type: string
        run_id:
          anyOf:
          - type: string
          - type: 'null'
        first_run_id:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - workflow_id
      - run_id
      title: RequestCancelExternalWorkflowExecutionInitiated
    ResetRequest:
      properties:
        reason:
          anyOf:
          - type: string
            maxLength: 65536
          - type: 'null'
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        workflow_task_finish_event_id:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          description: An event that started or ended the workflow task to run again.
        expected_current_run_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: A reset terminates the id's current run. With this, it is refused if another is
            current.
      additionalProperties: false
      type: object
      required:
      - workflow_task_finish_event_id
      title: ResetRequest
    Result:
      properties:
        status:
          type: string
          enum:
          - running
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          - continued_as_new
        run_id:
          type: string
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      type: object
      required:
      - status
      - run_id
      - result
      - failure
      title: Result
      description: The outcome of the whole chain. While it goes on, `status` is `running`.
    RetryListenerResponse:
      properties:
        retried:
          type: boolean
          description: False if the callback was not failing.
      type: object
      required:
      - retried
      title: RetryListenerResponse
    RetryNowRequest:
      properties:
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        activity_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The default is the workflow task and every activity.
      additionalProperties: false
      type: object
      title: RetryNowRequest
    RetryNowResponse:
      properties:
        run_id:
          type: string
        retried:
          type: integer
          description: How many backoffs were ended.
      type: object
      required:
      - run_id
      - retried
      title: RetryNowResponse
    RetryPolicy:
      properties:
        initial_interval:
          anyOf:
          - type: string
          - type: number
          default: 1s
          examples:
          - 1.5s
        backoff_coefficient:
          type: number
          maximum: 1000
          minimum: 1
          default: 2.0
        maximum_interval:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: The default is 100 times `initial_interval`.
          examples:
          - 1.5s
        maximum_attempts:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          description: Zero means no limit.
          default: 0
        non_retryable_error_types:
          items:
            type: string
            minLength: 1
          type: array
          maxItems: 100
      type: object
      title: RetryPolicy
    Root:
      properties:
        workflow_id:
          type: string
        run_id:
          type: string
      type: object
      required:
      - workflow_id
      - run_id
      title: Root
      description: The run at the top of a tree of child workflows.
    RunChannel:
      properties:
        channel:
          type: string
        kind:
          type: string
          enum:
          - independent
          - linked
        pending_counter:
          anyOf:
          - type: integer
          - type: 'null'
          description: A notification that waits for the next workflow task.
        latest_counter:
          anyOf:
          - type: integer
          - type: 'null'
          description: Given for a linked channel.
      type: object
      required:
      - channel
      - kind
      - pending_counter
      - latest_counter
      title: RunChannel
      description: A channel that a run listens to.
    RunResponse:
      properties:
        run_id:
          type: string
      type: object
      required:
      - run_id
      title: RunResponse
    ScheduleAction:
      properties:
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        limits:
          anyOf:
          - items:
              $ref: '#/components/schemas/Limit'
            type: array
            maxItems: 4
          - type: 'null'
          description: The work starts only when all of them have room. They are not inherited.
        workflow_type:
          type: string
          minLength: 1
        task_queue:
          type: string
          minLength: 1
        run_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        task_timeout:
          anyOf:
          - type: string
          - type: number
          default: 10s
          examples:
          - 1.5s
        execution_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Covers the whole chain.
          examples:
          - 1.5s
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        cron_schedule:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Five cron fields, in UTC unless they follow `CRON_TZ=<zone> `.
        search_attributes:
          additionalProperties: true
          type: object
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
          description: A line for people, which the dashboard shows.
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        memo:
          additionalProperties: true
          type: object
        start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        id_reuse_policy:
          type: string
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
          default: allow_duplicate
        workflow_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: A dash and the nominal time are added to it. The default is the schedule's id.
      type: object
      required:
      - workflow_type
      - task_queue
      title: ScheduleAction
      description: The workflow to start, with a start's options.
    ScheduleActivityTask:
      properties:
        start_to_close_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_close_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_start_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        heartbeat_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        limits:
          anyOf:
          - items:
              $ref: '#/components/schemas/Limit'
            type: array
            maxItems: 4
          - type: 'null'
          description: The work starts only when all of them have room. They are not inherited.
        activity_type:
          type: string
          minLength: 1
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
          description: A line for people, which the dashboard shows.
        type:
          type: string
          const: ScheduleActivityTask
        activity_id:
          type: string
          minLength: 1
        task_queue:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The default is the workflow's.
      additionalProperties: false
      type: object
      required:
      - activity_type
      - type
      - activity_id
      title: ScheduleActivityTask
    ScheduleDescription:
      properties:
        spec:
          $ref: '#/components/schemas/ScheduleSpec'
        overlap:
          type: string
          enum:
          - skip
          - buffer_one
          - buffer_all
          - cancel_other
          - terminate_other
          - allow_all
          description: What happens to a time that comes while an earlier run is still open.
        catch_up_window:
          description: After downtime, missed times older than this are skipped. Less than 10 s acts as
            10 s.
          examples:
          - 1.5s
          type: string
        pause_on_failure:
          type: boolean
          description: Pause when a run fails or times out, after any retries.
        paused:
          type: boolean
        note:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
        remaining_actions:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
          description: How many more runs the spec may start. Triggers and backfills are not counted.
        schedule_id:
          type: string
        workflow_type:
          type: string
        task_queue:
          type: string
        create_time:
          type: string
          format: date-time
        update_time:
          type: string
          format: date-time
        next_times:
          items:
            type: string
            format: date-time
          type: array
          description: When the next runs start, jitter included. While it is paused, when they would.
        recent_runs:
          items:
            $ref: '#/components/schemas/ScheduledRun'
          type: array
          description: The last ten, the latest first.
        run_count:
          type: integer
        skipped_count:
          type: integer
        waiting_count:
          type: integer
          description: Times that wait for an earlier run to close.
        action:
          $ref: '#/components/schemas/ScheduleAction'
        running:
          items:
            $ref: '#/components/schemas/ScheduledRun'
          type: array
          description: The latest hundred that are open, the latest first.
        skipped:
          items:
            $ref: '#/components/schemas/SkippedTimes'
          type: array
          description: The last twenty spans, the latest first.
        backfills:
          items:
            $ref: '#/components/schemas/PendingBackfill'
          type: array
      type: object
      required:
      - spec
      - overlap
      - catch_up_window
      - pause_on_failure
      - paused
      - note
      - remaining_actions
      - schedule_id
      - workflow_type
      - task_queue
      - create_time
      - update_time
      - next_times
      - recent_runs
      - run_count
      - skipped_count
      - waiting_count
      - action
      - running
      - skipped
      - backfills
      title: ScheduleDescription
    ScheduleList:
      properties:
        schedules:
          items:
            $ref: '#/components/schemas/ScheduleSummary'
          type: array
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - schedules
      - next_page_token
      title: ScheduleList
    ScheduleSpec:
      properties:
        cron:
          anyOf:
          - items:
              type: string
              maxLength: 255
            type: array
            maxItems: 50
          - type: 'null'
          description: With an empty list and no `every`, the schedule fires only when it is triggered.
        every:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Counted from 1970-01-01T00:00:00Z, so "1h" is on the hour.
          examples:
          - 1.5s
        offset:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Moves the times of `every` later.
          examples:
          - 1.5s
        time_zone:
          type: string
          minLength: 1
          description: Of cron lines that name no zone, and of times that have no offset.
          default: UTC
        jitter:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Delays each run by up to this much, but never past the next time.
          examples:
          - 1.5s
        start_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        end_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: Both ends are included.
      type: object
      title: ScheduleSpec
      description: When a schedule fires. A time that several parts name fires once.
    ScheduleSummary:
      properties:
        spec:
          $ref: '#/components/schemas/ScheduleSpec'
        overlap:
          type: string
          enum:
          - skip
          - buffer_one
          - buffer_all
          - cancel_other
          - terminate_other
          - allow_all
          description: What happens to a time that comes while an earlier run is still open.
        catch_up_window:
          description: After downtime, missed times older than this are skipped. Less than 10 s acts as
            10 s.
          examples:
          - 1.5s
          type: string
        pause_on_failure:
          type: boolean
          description: Pause when a run fails or times out, after any retries.
        paused:
          type: boolean
        note:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
        remaining_actions:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
          description: How many more runs the spec may start. Triggers and backfills are not counted.
        schedule_id:
          type: string
        workflow_type:
          type: string
        task_queue:
          type: string
        create_time:
          type: string
          format: date-time
        update_time:
          type: string
          format: date-time
        next_times:
          items:
            type: string
            format: date-time
          type: array
          description: When the next runs start, jitter included. While it is paused, when they would.
        recent_runs:
          items:
            $ref: '#/components/schemas/ScheduledRun'
          type: array
          description: The last ten, the latest first.
        run_count:
          type: integer
        skipped_count:
          type: integer
        waiting_count:
          type: integer
          description: Times that wait for an earlier run to close.
      type: object
      required:
      - spec
      - overlap
      - catch_up_window
      - pause_on_failure
      - paused
      - note
      - remaining_actions
      - schedule_id
      - workflow_type
      - task_queue
      - create_time
      - update_time
      - next_times
      - recent_runs
      - run_count
      - skipped_count
      - waiting_count
      title: ScheduleSummary
    ScheduledBy:
      properties:
        schedule_id:
          type: string
        nominal_time:
          type: string
          format: date-time
      type: object
      required:
      - schedule_id
      - nominal_time
      title: ScheduledBy
      description: The schedule that started a chain, and the time that it was started for.
    ScheduledRun:
      properties:
        nominal_time:
          type: string
          format: date-time
        start_time:
          type: string
          format: date-time
        workflow_id:
          type: string
        first_run_id:
          type: string
        cause:
          type: string
          enum:
          - spec
          - trigger
          - backfill
        status:
          type: string
          enum:
          - running
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          - continued_as_new
          description: Of the whole chain.
      type: object
      required:
      - nominal_time
      - start_time
      - workflow_id
      - first_run_id
      - cause
      - status
      title: ScheduledRun
    SignalExternalWorkflowExecution:
      properties:
        workflow_id:
          type: string
          minLength: 1
        run_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        first_run_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Reach only the chain that began with this run, whichever of its runs is open.
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        type:
          type: string
          const: SignalExternalWorkflowExecution
        signal_name:
          type: string
          minLength: 1
      additionalProperties: false
      type: object
      required:
      - workflow_id
      - type
      - signal_name
      title: SignalExternalWorkflowExecution
    SignalExternalWorkflowExecutionInitiated:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: SignalExternalWorkflowExecutionInitiated
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
        workflow_id:
          type: string
        run_id:
          anyOf:
          - type: string
          - type: 'null'
        first_run_id:
          anyOf:
          - type: string
          - type: 'null'
        signal_name:
          type: string
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - input
      - workflow_id
      - run_id
      - signal_name
      title: SignalExternalWorkflowExecutionInitiated
    SignalRequest:
      properties:
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        content_digests:
          anyOf:
          - items:
              type: string
              minLength: 1
            type: array
            maxItems: 16
            minItems: 1
          - type: 'null'
          description: 'For payloads that are encrypted anew each time. A repeat is compared by these,
            and not by

            its content: the first is stored, and a repeat must have that one among its own.'
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      additionalProperties: false
      type: object
      title: SignalRequest
      examples:
      - input:
          approved: true
    SignalWithStartRequest:
      properties:
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        limits:
          anyOf:
          - items:
              $ref: '#/components/schemas/Limit'
            type: array
            maxItems: 4
          - type: 'null'
          description: The work starts only when all of them have room. They are not inherited.
        workflow_type:
          type: string
          minLength: 1
        task_queue:
          type: string
          minLength: 1
        run_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        task_timeout:
          anyOf:
          - type: string
          - type: number
          default: 10s
          examples:
          - 1.5s
        execution_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Covers the whole chain.
          examples:
          - 1.5s
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        cron_schedule:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Five cron fields, in UTC unless they follow `CRON_TZ=<zone> `.
        search_attributes:
          additionalProperties: true
          type: object
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
          description: A line for people, which the dashboard shows.
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        memo:
          additionalProperties: true
          type: object
        start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        id_reuse_policy:
          type: string
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
          default: allow_duplicate
        content_digests:
          anyOf:
          - items:
              type: string
              minLength: 1
            type: array
            maxItems: 16
            minItems: 1
          - type: 'null'
          description: 'For payloads that are encrypted anew each time. A repeat is compared by these,
            and not by

            its content: the first is stored, and a repeat must have that one among its own.'
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        id_conflict_policy:
          type: string
          enum:
          - use_existing
          - terminate_existing
          default: use_existing
        wait:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Wait this long for the outcome, and give it with the answer.
          examples:
          - 1.5s
        max_start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: The longest that `replace_waiting` may hold the run back, from its first start.
          examples:
          - 1.5s
        signal_input: {}
        signal_args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
        signal_headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - workflow_type
      - task_queue
      title: SignalWithStartRequest
      examples:
      - signal_input: Hello
        task_queue: chat
        workflow_type: Chat
    SkippedTimes:
      properties:
        reason:
          type: string
          enum:
          - overlap
          - catch_up_window
          - paused
          - already_fired
          - buffer_full
          - refused
        first_time:
          type: string
          format: date-time
        last_time:
          type: string
          format: date-time
        count:
          type: integer
          description: A pause or an outage is counted up to 1,000. Beyond that, `last_time` is when it
            ended.
        message:
          anyOf:
          - type: string
          - type: 'null'
          description: Why the start was refused.
      type: object
      required:
      - reason
      - first_time
      - last_time
      - count
      - message
      title: SkippedTimes
    SourcedAppend:
      properties:
        task_token:
          anyOf:
          - type: string
            maxLength: 65536
          - type: 'null'
          description: An activity's token, or a workflow task's together with `local_activity`.
        local_activity:
          anyOf:
          - $ref: '#/components/schemas/LocalActivity'
          - type: 'null'
        records:
          items:
            $ref: '#/components/schemas/NewRecord'
          type: array
        producer_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        attempt:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
          description: A client producer's attempt. A higher one fences the lower.
        sequence:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
          description: Numbers one writer's requests, so that a repeat is recognised.
        content_digests:
          anyOf:
          - items:
              type: string
              minLength: 1
            type: array
            maxItems: 16
            minItems: 1
          - type: 'null'
          description: 'For records that are encrypted anew each time. A repeat is recognised by these
            instead of by

            its records: the first is stored, and any of them may match it.'
        expected_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
        keep_until_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
          description: What earlier attempts wrote below this offset is not withdrawn.
        source:
          type: string
          maxLength: 65536
          description: 'A stream''s path below the namespace: `streams/a`, or `workflows/w/streams/output`.'
      additionalProperties: false
      type: object
      required:
      - source
      title: SourcedAppend
    StartActivityRequest:
      properties:
        start_to_close_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_close_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        schedule_to_start_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        heartbeat_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        limits:
          anyOf:
          - items:
              $ref: '#/components/schemas/Limit'
            type: array
            maxItems: 4
          - type: 'null'
          description: The work starts only when all of them have room. They are not inherited.
        activity_type:
          type: string
          minLength: 1
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
          description: A line for people, which the dashboard shows.
        content_digests:
          anyOf:
          - items:
              type: string
              minLength: 1
            type: array
            maxItems: 16
            minItems: 1
          - type: 'null'
          description: 'For payloads that are encrypted anew each time. A repeat is compared by these,
            and not by

            its content: the first is stored, and a repeat must have that one among its own.'
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        id_conflict_policy:
          type: string
          enum:
          - fail
          - use_existing
          - terminate_existing
          default: fail
        wait:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Wait this long for the outcome, and give it with the answer.
          examples:
          - 1.5s
        task_queue:
          type: string
          minLength: 1
        id_reuse_policy:
          type: string
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
          default: allow_duplicate
        search_attributes:
          additionalProperties: true
          type: object
      additionalProperties: false
      type: object
      required:
      - activity_type
      - task_queue
      title: StartActivityRequest
      examples:
      - activity_type: answer
        input: Hello
        start_to_close_timeout: 1m
        task_queue: chat
    StartBatchRequest:
      properties:
        action:
          type: string
          enum:
          - cancel
          - terminate
          - signal
          - delete
          - pause
          - resume
          - retry_now
          - reset
          - move_build
        query:
          type: string
          maxLength: 65536
          description: 'A filter. Only `delete` and `reset` apply to closed runs: the others leave them
            out.'
        kind:
          type: string
          enum:
          - workflow
          - activity
          description: With `activity`, the filter and the action are for standalone activities.
          default: workflow
        reason:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
        max_per_second:
          anyOf:
          - type: number
            maximum: 1000000
            minimum: 0.001
          - type: 'null'
          description: The default is as fast as leaves other callers undisturbed.
        signal_name:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        reset_to:
          anyOf:
          - type: string
            enum:
            - first_workflow_task
            - last_workflow_task
          - type: 'null'
          description: 'The task that a reset runs again: the run''s first, or the last that completed.'
        build_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: For `move_build`. The default is the build that each task queue sends new runs
            to.
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        dry_run:
          type: boolean
          description: Only count the runs.
          default: false
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - action
      - query
      title: StartBatchRequest
      examples:
      - action: retry_now
        query: TailraceProblem IS NOT NULL
    StartBatchResponse:
      properties:
        count:
          type: integer
          description: How many runs the batch is for.
      type: object
      required:
      - count
      title: StartBatchResponse
    StartChildWorkflowExecution:
      properties:
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        limits:
          anyOf:
          - items:
              $ref: '#/components/schemas/Limit'
            type: array
            maxItems: 4
          - type: 'null'
          description: The work starts only when all of them have room. They are not inherited.
        workflow_type:
          type: string
          minLength: 1
        task_queue:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The default is the parent's.
        run_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        task_timeout:
          anyOf:
          - type: string
          - type: number
          default: 10s
          examples:
          - 1.5s
        execution_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Covers the whole chain.
          examples:
          - 1.5s
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        cron_schedule:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Five cron fields, in UTC unless they follow `CRON_TZ=<zone> `.
        search_attributes:
          additionalProperties: true
          type: object
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
          description: A line for people, which the dashboard shows.
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        memo:
          additionalProperties: true
          type: object
        start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        id_reuse_policy:
          type: string
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
          default: allow_duplicate
        type:
          type: string
          const: StartChildWorkflowExecution
        workflow_id:
          type: string
          minLength: 1
        parent_close_policy:
          type: string
          enum:
          - terminate
          - request_cancel
          - abandon
          default: terminate
      additionalProperties: false
      type: object
      required:
      - workflow_type
      - type
      - workflow_id
      title: StartChildWorkflowExecution
    StartChildWorkflowExecutionInitiated:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: StartChildWorkflowExecutionInitiated
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        limits:
          anyOf:
          - items:
              $ref: '#/components/schemas/Limit'
            type: array
            maxItems: 4
          - type: 'null'
          description: The work starts only when all of them have room. They are not inherited.
        workflow_type:
          type: string
          minLength: 1
        task_queue:
          type: string
          minLength: 1
        run_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        task_timeout:
          examples:
          - 1.5s
          type: string
        execution_timeout:
          anyOf:
          - type: string
          - type: 'null'
          description: Covers the whole chain.
          examples:
          - 1.5s
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        cron_schedule:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Five cron fields, in UTC unless they follow `CRON_TZ=<zone> `.
        search_attributes:
          additionalProperties: true
          type: object
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
          description: A line for people, which the dashboard shows.
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        memo:
          additionalProperties: true
          type: object
        start_delay:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        id_reuse_policy:
          type: string
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
        workflow_id:
          type: string
        parent_close_policy:
          type: string
          enum:
          - terminate
          - request_cancel
          - abandon
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - workflow_type
      - task_queue
      - run_timeout
      - task_timeout
      - execution_timeout
      - retry_policy
      - cron_schedule
      - search_attributes
      - input
      - memo
      - start_delay
      - id_reuse_policy
      - workflow_id
      - parent_close_policy
      title: StartChildWorkflowExecutionInitiated
    StartRequest:
      properties:
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        limits:
          anyOf:
          - items:
              $ref: '#/components/schemas/Limit'
            type: array
            maxItems: 4
          - type: 'null'
          description: The work starts only when all of them have room. They are not inherited.
        workflow_type:
          type: string
          minLength: 1
        task_queue:
          type: string
          minLength: 1
        run_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        task_timeout:
          anyOf:
          - type: string
          - type: number
          default: 10s
          examples:
          - 1.5s
        execution_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Covers the whole chain.
          examples:
          - 1.5s
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        cron_schedule:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Five cron fields, in UTC unless they follow `CRON_TZ=<zone> `.
        search_attributes:
          additionalProperties: true
          type: object
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
          description: A line for people, which the dashboard shows.
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        memo:
          additionalProperties: true
          type: object
        start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        id_reuse_policy:
          type: string
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
          default: allow_duplicate
        content_digests:
          anyOf:
          - items:
              type: string
              minLength: 1
            type: array
            maxItems: 16
            minItems: 1
          - type: 'null'
          description: 'For payloads that are encrypted anew each time. A repeat is compared by these,
            and not by

            its content: the first is stored, and a repeat must have that one among its own.'
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        id_conflict_policy:
          type: string
          enum:
          - fail
          - use_existing
          - terminate_existing
          - replace_waiting
          description: 'With `replace_waiting`, a run that still waits out its `start_delay` gets this
            input, and

            its delay starts again.'
          default: fail
        wait:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Wait this long for the outcome, and give it with the answer.
          examples:
          - 1.5s
        max_start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: The longest that `replace_waiting` may hold the run back, from its first start.
          examples:
          - 1.5s
      additionalProperties: false
      type: object
      required:
      - workflow_type
      - task_queue
      title: StartRequest
      examples:
      - input: Hello
        task_queue: chat
        workflow_type: Chat
    StartResponse:
      properties:
        run_id:
          type: string
          description: The run that this request started or found.
        first_run_id:
          type: string
        started:
          type: boolean
        status:
          anyOf:
          - type: string
            enum:
            - running
            - completed
            - failed
            - canceled
            - terminated
            - timed_out
            - continued_as_new
          - type: 'null'
          description: With `wait`, this and what follows are as the result call gives them.
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      type: object
      required:
      - run_id
      - first_run_id
      - started
      - status
      - result
      - failure
      title: StartResponse
    StartResult:
      properties:
        index:
          type: integer
          description: The start's place in the request, from 0.
        started:
          anyOf:
          - $ref: '#/components/schemas/StartResponse'
          - type: 'null'
          description: An outcome of over 16 KiB is left out, as if there had been no `wait`.
        error:
          anyOf:
          - $ref: '#/components/schemas/ItemProblem'
          - type: 'null'
      type: object
      required:
      - index
      - started
      - error
      title: StartResult
    StartTimer:
      properties:
        type:
          type: string
          const: StartTimer
        timer_id:
          type: string
          minLength: 1
        duration:
          anyOf:
          - type: string
          - type: number
          examples:
          - 1.5s
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - type
      - timer_id
      - duration
      title: StartTimer
    Starts:
      properties:
        starts:
          items:
            $ref: '#/components/schemas/NamedStart'
          type: array
          maxItems: 200
          default: []
      additionalProperties: false
      type: object
      title: Starts
      examples:
      - starts:
        - start:
            task_queue: chat
            workflow_type: Chat
          workflow_id: chat-1
    StopRequest:
      properties:
        reason:
          anyOf:
          - type: string
            maxLength: 65536
          - type: 'null'
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      additionalProperties: false
      type: object
      title: StopRequest
      examples:
      - reason: The customer left.
    StreamCursor:
      properties:
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
        incarnation:
          type: string
        from_offset:
          type: integer
      type: object
      required:
      - stream_name
      - stream_id
      - owner
      - incarnation
      - from_offset
      title: StreamCursor
    StreamDescription:
      properties:
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        incarnation:
          type: string
        owner:
          anyOf:
          - $ref: '#/components/schemas/StreamOwner'
          - type: 'null'
        status:
          type: string
          enum:
          - open
          - closed
          - expired
        base_offset:
          type: integer
        head_offset:
          type: integer
        record_count:
          type: integer
          description: The data records that are kept, withdrawn ones included.
        stored_bytes:
          type: integer
        closed:
          type: boolean
        create_time:
          type: string
          format: date-time
        close_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        expire_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        lifecycle:
          $ref: '#/components/schemas/Lifecycle'
        close:
          anyOf:
          - $ref: '#/components/schemas/CloseRecord'
          - type: 'null'
        producers:
          items:
            $ref: '#/components/schemas/ProducerDescription'
          type: array
        consumers:
          items:
            $ref: '#/components/schemas/ConsumerDescription'
          type: array
      type: object
      required:
      - stream_id
      - stream_name
      - incarnation
      - owner
      - status
      - base_offset
      - head_offset
      - record_count
      - stored_bytes
      - closed
      - create_time
      - close_time
      - expire_time
      - lifecycle
      - close
      - producers
      - consumers
      title: StreamDescription
    StreamList:
      properties:
        streams:
          items:
            $ref: '#/components/schemas/StreamSummary'
          type: array
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - streams
      - next_page_token
      title: StreamList
    StreamOwner:
      properties:
        workflow_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        activity_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        first_run_id:
          type: string
      type: object
      required:
      - workflow_id
      - activity_id
      - first_run_id
      title: StreamOwner
    StreamRange:
      properties:
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
        incarnation:
          type: string
        from_offset:
          type: integer
        to_offset:
          type: integer
        done:
          type: boolean
          description: The range ends with the close.
      type: object
      required:
      - stream_name
      - stream_id
      - owner
      - incarnation
      - from_offset
      - to_offset
      - done
      title: StreamRange
    StreamRecord:
      title: StreamRecord
      discriminator:
        mapping:
          close: '#/components/schemas/CloseRecord'
          data: '#/components/schemas/DataRecord'
          superseded: '#/components/schemas/SupersededRecord'
        propertyName: kind
      oneOf:
      - $ref: '#/components/schemas/DataRecord'
      - $ref: '#/components/schemas/SupersededRecord'
      - $ref: '#/components/schemas/CloseRecord'
    StreamSlice:
      properties:
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
        incarnation:
          type: string
        from_offset:
          type: integer
        to_offset:
          type: integer
        done:
          type: boolean
          description: The range ends with the close.
        event_id:
          anyOf:
          - type: integer
          - type: 'null'
          description: The event that recorded the range. It is null for what the task at hand is to consume.
        records:
          items:
            $ref: '#/components/schemas/StreamRecord'
          type: array
      type: object
      required:
      - stream_name
      - stream_id
      - owner
      - incarnation
      - from_offset
      - to_offset
      - done
      - event_id
      - records
      title: StreamSlice
      description: The records of a range, for a workflow.
    StreamSummary:
      properties:
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        incarnation:
          type: string
        owner:
          anyOf:
          - $ref: '#/components/schemas/StreamOwner'
          - type: 'null'
        status:
          type: string
          enum:
          - open
          - closed
          - expired
        base_offset:
          type: integer
        head_offset:
          type: integer
        record_count:
          type: integer
          description: The data records that are kept, withdrawn ones included.
        stored_bytes:
          type: integer
        closed:
          type: boolean
        create_time:
          type: string
          format: date-time
        close_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        expire_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        lifecycle:
          $ref: '#/components/schemas/Lifecycle'
      type: object
      required:
      - stream_id
      - stream_name
      - incarnation
      - owner
      - status
      - base_offset
      - head_offset
      - record_count
      - stored_bytes
      - closed
      - create_time
      - close_time
      - expire_time
      - lifecycle
      title: StreamSummary
    SubscribeNotificationChannel:
      properties:
        type:
          type: string
          const: SubscribeNotificationChannel
        channel:
          type: string
          minLength: 1
      additionalProperties: false
      type: object
      required:
      - type
      - channel
      title: SubscribeNotificationChannel
    SubscribeRequest:
      properties:
        from_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
        start:
          anyOf:
          - type: string
            enum:
            - earliest
            - tail
          - type: 'null'
        last_n:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 1
          - type: 'null'
          description: Begin at the newest n data records that match and are not withdrawn.
        stream_name:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      additionalProperties: false
      type: object
      title: SubscribeRequest
      examples:
      - stream_id: orders
    SubscribeResponse:
      properties:
        start_offset:
          type: integer
      type: object
      required:
      - start_offset
      title: SubscribeResponse
    SubscribeStream:
      properties:
        from_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
        start:
          anyOf:
          - type: string
            enum:
            - earliest
            - tail
          - type: 'null'
        last_n:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 1
          - type: 'null'
          description: Begin at the newest n data records that match and are not withdrawn.
        stream_name:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
          description: Whose `stream_name` it is. The default is the workflow's own chain.
        type:
          type: string
          const: SubscribeStream
        stream_name_or_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The chain's stream of that name, else the standalone one, else a new owned one.
      additionalProperties: false
      type: object
      required:
      - type
      title: SubscribeStream
    Subscription:
      properties:
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
        incarnation:
          type: string
        start_offset:
          type: integer
        offset:
          type: integer
          description: The next offset to consume.
        floor:
          type: integer
        ended:
          type: boolean
      type: object
      required:
      - stream_name
      - stream_id
      - owner
      - incarnation
      - start_offset
      - offset
      - floor
      - ended
      title: Subscription
    SupersededRecord:
      properties:
        offset:
          type: integer
        kind:
          type: string
          const: superseded
        time:
          type: string
          format: date-time
        cause:
          type: string
          enum:
          - activity_retry
          - task_failed
          - run_retry
          - reset
        withdrawn:
          items:
            $ref: '#/components/schemas/Withdrawn'
          type: array
        withdraw_run:
          anyOf:
          - type: string
          - type: 'null'
          description: The run that was retried, for `run_retry`.
      type: object
      required:
      - offset
      - kind
      - time
      - cause
      - withdrawn
      - withdraw_run
      title: SupersededRecord
      description: Drop each earlier record of a listed writer at or after its `from_offset`.
    TaskQueueDescription:
      properties:
        task_queue:
          type: string
        backlog_count:
          type: integer
        backlog_age:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        backlogs:
          items:
            $ref: '#/components/schemas/Backlog'
          type: array
          description: One for each kind of task that is waiting.
        pollers:
          items:
            $ref: '#/components/schemas/RecentPoller'
          type: array
          description: Those of the last five minutes on any node, the latest first.
        current:
          anyOf:
          - type: string
          - type: 'null'
          description: The build that new runs go to, but for those of the ramp.
        ramp:
          anyOf:
          - $ref: '#/components/schemas/Ramp'
          - type: 'null'
        builds:
          items:
            $ref: '#/components/schemas/BuildDescription'
          type: array
          description: Those that have open runs or recent pollers, or that new runs go to.
      type: object
      required:
      - task_queue
      - backlog_count
      - backlog_age
      - backlogs
      - pollers
      - current
      - ramp
      - builds
      title: TaskQueueDescription
    TaskQueueList:
      properties:
        task_queues:
          items:
            $ref: '#/components/schemas/TaskQueueDescription'
          type: array
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - task_queues
      - next_page_token
      title: TaskQueueList
    TaskReply:
      properties:
        task_token:
          type: string
          maxLength: 65536
      additionalProperties: false
      type: object
      required:
      - task_token
      title: TaskReply
    TimerCanceled:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: TimerCanceled
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        timer_id:
          type: string
        started_event_id:
          anyOf:
          - type: integer
          - type: 'null'
          description: Null if the timer had already fired.
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - timer_id
      - started_event_id
      title: TimerCanceled
    TimerFired:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: TimerFired
        event_time:
          type: string
          format: date-time
        timer_id:
          type: string
        started_event_id:
          type: integer
      type: object
      required:
      - event_id
      - type
      - event_time
      - timer_id
      - started_event_id
      title: TimerFired
    TimerStarted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: TimerStarted
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        timer_id:
          type: string
        duration:
          examples:
          - 1.5s
          type: string
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - timer_id
      - duration
      title: TimerStarted
    TriggerRequest:
      properties:
        overlap:
          anyOf:
          - type: string
            enum:
            - skip
            - buffer_one
            - buffer_all
            - cancel_other
            - terminate_other
            - allow_all
          - type: 'null'
          description: The default is the schedule's.
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      additionalProperties: false
      type: object
      title: TriggerRequest
    TriggerResponse:
      properties:
        outcome:
          type: string
          enum:
          - started
          - waiting
          - skipped
          description: It waits or is skipped when an earlier run is open, as the overlap policy says.
        nominal_time:
          type: string
          format: date-time
        workflow_id:
          type: string
        run_id:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - outcome
      - nominal_time
      - workflow_id
      - run_id
      title: TriggerResponse
    TruncateRequest:
      properties:
        new_base_offset:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      additionalProperties: false
      type: object
      required:
      - new_base_offset
      title: TruncateRequest
    TruncateResponse:
      properties:
        base_offset:
          type: integer
      type: object
      required:
      - base_offset
      title: TruncateResponse
    UnsubscribeNotificationChannel:
      properties:
        type:
          type: string
          const: UnsubscribeNotificationChannel
        channel:
          type: string
          minLength: 1
      additionalProperties: false
      type: object
      required:
      - type
      - channel
      title: UnsubscribeNotificationChannel
    UpdateRequest:
      properties:
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        wait:
          anyOf:
          - type: string
          - type: number
          default: 10s
          examples:
          - 1.5s
        content_digests:
          anyOf:
          - items:
              type: string
              minLength: 1
            type: array
            maxItems: 16
            minItems: 1
          - type: 'null'
          description: 'For payloads that are encrypted anew each time. A repeat is compared by these,
            and not by

            its content: the first is stored, and a repeat must have that one among its own.'
        update_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      additionalProperties: false
      type: object
      title: UpdateRequest
      examples:
      - input: Hello
        update_id: turn-1
    UpdateResponse:
      properties:
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        update_id:
          type: string
        run_id:
          type: string
        stage:
          type: string
          enum:
          - requested
          - completed
          - rejected
      type: object
      required:
      - result
      - failure
      - update_id
      - run_id
      - stage
      title: UpdateResponse
    UpdateScheduleRequest:
      properties:
        spec:
          anyOf:
          - $ref: '#/components/schemas/ScheduleSpec'
          - type: 'null'
        action:
          anyOf:
          - $ref: '#/components/schemas/ScheduleAction'
          - type: 'null'
        overlap:
          anyOf:
          - type: string
            enum:
            - skip
            - buffer_one
            - buffer_all
            - cancel_other
            - terminate_other
            - allow_all
          - type: 'null'
        catch_up_window:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        pause_on_failure:
          anyOf:
          - type: boolean
          - type: 'null'
        paused:
          anyOf:
          - type: boolean
          - type: 'null'
        note:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          description: Null removes it.
        remaining_actions:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
          description: Null removes the limit.
      additionalProperties: false
      type: object
      title: UpdateScheduleRequest
      description: Each field that is given replaces the old one whole.
      examples:
      - overlap: buffer_one
    UpdateWithStartRequest:
      properties:
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        limits:
          anyOf:
          - items:
              $ref: '#/components/schemas/Limit'
            type: array
            maxItems: 4
          - type: 'null'
          description: The work starts only when all of them have room. They are not inherited.
        workflow_type:
          type: string
          minLength: 1
        task_queue:
          type: string
          minLength: 1
        run_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        task_timeout:
          anyOf:
          - type: string
          - type: number
          default: 10s
          examples:
          - 1.5s
        execution_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: Covers the whole chain.
          examples:
          - 1.5s
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        cron_schedule:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Five cron fields, in UTC unless they follow `CRON_TZ=<zone> `.
        search_attributes:
          additionalProperties: true
          type: object
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
          description: A line for people, which the dashboard shows.
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          description: Any number of arguments, in place of `input`.
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          description: Context for interceptors, such as a trace. The server only passes it on.
        memo:
          additionalProperties: true
          type: object
        start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        id_reuse_policy:
          type: string
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
          default: allow_duplicate
        content_digests:
          anyOf:
          - items:
              type: string
              minLength: 1
            type: array
            maxItems: 16
            minItems: 1
          - type: 'null'
          description: 'For payloads that are encrypted anew each time. A repeat is compared by these,
            and not by

            its content: the first is stored, and a repeat must have that one among its own.'
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        id_conflict_policy:
          type: string
          enum:
          - fail
          - use_existing
          - terminate_existing
          default: use_existing
        wait:
          anyOf:
          - type: string
          - type: number
          description: How long to wait for the update's answer.
          default: 10s
          examples:
          - 1.5s
        max_start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          description: The longest that `replace_waiting` may hold the run back, from its first start.
          examples:
          - 1.5s
        update_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        update_input: {}
        update_args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
        update_headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
      additionalProperties: false
      type: object
      required:
      - workflow_type
      - task_queue
      title: UpdateWithStartRequest
    UpdateWithStartResponse:
      properties:
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        update_id:
          type: string
        run_id:
          type: string
        stage:
          type: string
          enum:
          - requested
          - completed
          - rejected
        first_run_id:
          type: string
        started:
          type: boolean
      type: object
      required:
      - result
      - failure
      - update_id
      - run_id
      - stage
      - first_run_id
      - started
      title: UpdateWithStartResponse
    UpsertMemo:
      properties:
        type:
          type: string
          const: UpsertMemo
        memo:
          additionalProperties: true
          type: object
          description: A null removes its key.
      additionalProperties: false
      type: object
      required:
      - type
      - memo
      title: UpsertMemo
    UpsertWorkflowSearchAttributes:
      properties:
        type:
          type: string
          const: UpsertWorkflowSearchAttributes
        search_attributes:
          additionalProperties: true
          type: object
          description: A null removes its attribute.
      additionalProperties: false
      type: object
      required:
      - type
      - search_attributes
      title: UpsertWorkflowSearchAttributes
    UpsertWorkflowSearchAttributesEvent:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: UpsertWorkflowSearchAttributes
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        search_attributes:
          additionalProperties: true
          type: object
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - search_attributes
      title: UpsertWorkflowSearchAttributesEvent
    Withdrawn:
      properties:
        writer:
          type: integer
        from_offset:
          type: integer
      type: object
      required:
      - writer
      - from_offset
      title: Withdrawn
    WorkflowCount:
      properties:
        count:
          type: integer
      type: object
      required:
      - count
      title: WorkflowCount
    WorkflowDescription:
      properties:
        run_id:
          type: string
        status:
          type: string
          enum:
          - running
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          - continued_as_new
        task_queue:
          type: string
        start_time:
          type: string
          format: date-time
        close_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        search_attributes:
          additionalProperties: true
          type: object
        problem:
          anyOf:
          - type: string
            enum:
            - workflow_task_failing
            - activity_failing
          - type: 'null'
          description: Set from a failed attempt until one succeeds.
        paused:
          type: boolean
        summary:
          anyOf:
          - type: string
          - type: 'null'
        workflow_id:
          type: string
        workflow_type:
          type: string
        first_run_id:
          type: string
        memo:
          additionalProperties: true
          type: object
        parent:
          anyOf:
          - $ref: '#/components/schemas/Parent'
          - type: 'null'
        root:
          anyOf:
          - $ref: '#/components/schemas/Root'
          - type: 'null'
        schedule:
          anyOf:
          - $ref: '#/components/schemas/ScheduledBy'
          - type: 'null'
        build_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The build that it is pinned to, or until it is, the one that is running its task.
        priority:
          type: integer
        fairness_key:
          anyOf:
          - type: string
          - type: 'null'
        limits:
          items:
            $ref: '#/components/schemas/Limit'
          type: array
        state_transition_count:
          type: integer
        attempt:
          type: integer
        history_length:
          type: integer
        history_bytes:
          type: integer
        new_run_id:
          anyOf:
          - type: string
          - type: 'null'
        cancel_requested:
          type: boolean
        task_timeout:
          examples:
          - 1.5s
          type: string
        run_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        execution_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        cron_schedule:
          anyOf:
          - type: string
          - type: 'null'
        first_task_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: Set while a start delay, a retry's backoff or a cron schedule holds the run back.
        last_failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
          description: Why the run before this one failed, for a retry or a cron run.
        auto_upgrade:
          type: boolean
        waiting_for:
          anyOf:
          - type: string
            enum:
            - resume
            - limit
            - build
            - backoff
            - worker
            - start_delay
            - retry
            - cron
            - workflow_task
            - activity
            - child
            - timer
            - stream
            - signal
          - type: 'null'
          description: The first thing that an open run needs in order to go on.
        blocked_by:
          anyOf:
          - type: string
          - type: 'null'
          description: The key of a limit that holds back the run, or one of its listed activities.
        pending_counts:
          $ref: '#/components/schemas/PendingCounts'
        pending_workflow_task:
          anyOf:
          - $ref: '#/components/schemas/PendingTask'
          - type: 'null'
        pending_activities:
          items:
            $ref: '#/components/schemas/PendingActivity'
          type: array
        pending_timers:
          items:
            $ref: '#/components/schemas/PendingTimer'
          type: array
        pending_children:
          items:
            $ref: '#/components/schemas/PendingChild'
          type: array
        pending_updates:
          items:
            type: string
          type: array
        parked_reads:
          items:
            type: integer
          type: array
          description: The ids of their WorkflowStreamReadStarted events.
        streams:
          items:
            $ref: '#/components/schemas/OpenStream'
          type: array
          description: The open streams that the chain owns.
        cursors:
          items:
            $ref: '#/components/schemas/Subscription'
          type: array
        channels:
          items:
            $ref: '#/components/schemas/RunChannel'
          type: array
          description: The channels that it subscribes to, and then its linked ones.
      type: object
      required:
      - run_id
      - status
      - task_queue
      - start_time
      - close_time
      - search_attributes
      - problem
      - paused
      - summary
      - workflow_id
      - workflow_type
      - first_run_id
      - memo
      - parent
      - root
      - schedule
      - build_id
      - priority
      - fairness_key
      - limits
      - state_transition_count
      - attempt
      - history_length
      - history_bytes
      - new_run_id
      - cancel_requested
      - task_timeout
      - run_timeout
      - execution_timeout
      - retry_policy
      - cron_schedule
      - first_task_time
      - last_failure
      - auto_upgrade
      - waiting_for
      - blocked_by
      - pending_counts
      - pending_workflow_task
      - pending_activities
      - pending_timers
      - pending_children
      - pending_updates
      - parked_reads
      - streams
      - cursors
      - channels
      title: WorkflowDescription
    WorkflowExecutionCancelRequested:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionCancelRequested
        event_time:
          type: string
          format: date-time
        reason:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      title: WorkflowExecutionCancelRequested
      required:
      - event_id
      - type
      - event_time
      - reason
    WorkflowExecutionCanceled:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionCanceled
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        new_run_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The successor, if the chain goes on.
        details: {}
      type: object
      title: WorkflowExecutionCanceled
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - details
    WorkflowExecutionCompleted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionCompleted
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        new_run_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The successor, if the chain goes on.
        result: {}
      type: object
      title: WorkflowExecutionCompleted
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - result
    WorkflowExecutionContinuedAsNew:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionContinuedAsNew
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        new_run_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The successor, if the chain goes on.
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
        workflow_type:
          type: string
        task_queue:
          type: string
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - input
      - workflow_type
      - task_queue
      title: WorkflowExecutionContinuedAsNew
    WorkflowExecutionFailed:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionFailed
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        new_run_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The successor, if the chain goes on.
        failure:
          $ref: '#/components/schemas/Failure'
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - failure
      title: WorkflowExecutionFailed
    WorkflowExecutionSignaled:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionSignaled
        event_time:
          type: string
          format: date-time
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
        message_number:
          type: integer
          description: Counts the chain's signals and updates. A message keeps it when it moves to another
            run.
        signal_name:
          type: string
      type: object
      required:
      - event_id
      - type
      - event_time
      - input
      - message_number
      - signal_name
      title: WorkflowExecutionSignaled
    WorkflowExecutionStarted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionStarted
        event_time:
          type: string
          format: date-time
        priority:
          anyOf:
          - type: integer
            maximum: 5
            minimum: 1
          - type: 'null'
          description: From 1, which goes first, to 5. The default is 3.
        fairness_key:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Within a priority, keys with waiting work take turns.
        limits:
          anyOf:
          - items:
              $ref: '#/components/schemas/Limit'
            type: array
            maxItems: 4
          - type: 'null'
          description: The work starts only when all of them have room. They are not inherited.
        workflow_type:
          type: string
          minLength: 1
        task_queue:
          type: string
          minLength: 1
        run_timeout:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        task_timeout:
          examples:
          - 1.5s
          type: string
        execution_timeout:
          anyOf:
          - type: string
          - type: 'null'
          description: Covers the whole chain.
          examples:
          - 1.5s
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        cron_schedule:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: Five cron fields, in UTC unless they follow `CRON_TZ=<zone> `.
        search_attributes:
          additionalProperties: true
          type: object
        summary:
          anyOf:
          - type: string
            maxLength: 400
          - type: 'null'
          description: A line for people, which the dashboard shows.
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
        workflow_id:
          type: string
        original_run_id:
          type: string
          description: The run that wrote this event. A reset's copy keeps it, so it can seed randomness.
        first_run_id:
          type: string
        memo:
          additionalProperties: true
          type: object
        attempt:
          type: integer
        start_delay:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        parent:
          anyOf:
          - $ref: '#/components/schemas/Parent'
          - type: 'null'
        root:
          anyOf:
          - $ref: '#/components/schemas/Root'
          - type: 'null'
        schedule:
          anyOf:
          - $ref: '#/components/schemas/ScheduledBy'
          - type: 'null'
        initiator:
          anyOf:
          - type: string
            enum:
            - continue_as_new
            - retry
            - cron
          - type: 'null'
        continued_run_id:
          anyOf:
          - type: string
          - type: 'null'
        continued_failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        last_completion_result: {}
        cursors:
          items:
            $ref: '#/components/schemas/StreamCursor'
          type: array
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_type
      - task_queue
      - run_timeout
      - task_timeout
      - execution_timeout
      - retry_policy
      - cron_schedule
      - search_attributes
      - input
      - workflow_id
      - original_run_id
      - first_run_id
      - memo
      - attempt
      - start_delay
      - parent
      - initiator
      - continued_run_id
      - continued_failure
      - last_completion_result
      - cursors
      title: WorkflowExecutionStarted
    WorkflowExecutionTerminated:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionTerminated
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        new_run_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The successor, if the chain goes on.
        reason:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      title: WorkflowExecutionTerminated
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - reason
    WorkflowExecutionTimedOut:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionTimedOut
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        new_run_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The successor, if the chain goes on.
        timeout_type:
          type: string
          enum:
          - run
          - execution
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - timeout_type
      title: WorkflowExecutionTimedOut
    WorkflowExecutionUpdateCompleted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionUpdateCompleted
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        update_id:
          type: string
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - update_id
      - result
      - failure
      title: WorkflowExecutionUpdateCompleted
    WorkflowExecutionUpdateRejected:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionUpdateRejected
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        update_id:
          type: string
        failure:
          $ref: '#/components/schemas/Failure'
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - update_id
      - failure
      title: WorkflowExecutionUpdateRejected
    WorkflowExecutionUpdateRequested:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowExecutionUpdateRequested
        event_time:
          type: string
          format: date-time
        input: {}
        args:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
        headers:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
        message_number:
          type: integer
          description: Counts the chain's signals and updates. A message keeps it when it moves to another
            run.
        update_id:
          type: string
        update_name:
          type: string
      type: object
      required:
      - event_id
      - type
      - event_time
      - input
      - message_number
      - update_id
      - update_name
      title: WorkflowExecutionUpdateRequested
    WorkflowList:
      properties:
        executions:
          items:
            $ref: '#/components/schemas/WorkflowSummary'
          type: array
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - executions
      - next_page_token
      title: WorkflowList
    WorkflowListener:
      properties:
        kind:
          type: string
          const: workflow
        workflow_id:
          type: string
        run_id:
          type: string
      type: object
      required:
      - kind
      - workflow_id
      - run_id
      title: WorkflowListener
    WorkflowPollRequest:
      properties:
        identity:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        max_tasks:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1
        wait:
          anyOf:
          - type: string
          - type: number
          default: 0s
          examples:
          - 1.5s
        build_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The version of the worker's code. A run's first completed task pins it to that
            build.
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Repeating it returns the tasks that this poll was given and that are still running.
        first_try:
          type: boolean
          description: Promises that `request_id` has not been sent before, which saves looking for its
            tasks.
          default: false
        history:
          type: string
          enum:
          - full
          - new
          description: With `new`, a task carries only the events after `previous_started_event_id`.
          default: full
      additionalProperties: false
      type: object
      title: WorkflowPollRequest
      examples:
      - identity: worker-1
        wait: 30s
    WorkflowStreamClosed:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowStreamClosed
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
        incarnation:
          type: string
        offset:
          type: integer
        status:
          type: string
          enum:
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - stream_name
      - stream_id
      - owner
      - incarnation
      - offset
      - status
      title: WorkflowStreamClosed
    WorkflowStreamCommandFailed:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowStreamCommandFailed
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        command:
          type: string
        reason:
          type: string
        message:
          type: string
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
        incarnation:
          anyOf:
          - type: string
          - type: 'null'
        started_event_id:
          anyOf:
          - type: integer
          - type: 'null'
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - command
      - reason
      - message
      - stream_name
      - stream_id
      - owner
      - incarnation
      - started_event_id
      title: WorkflowStreamCommandFailed
      description: 'Stands in for a refused command''s event.


        Without a `workflow_task_completed_event_id` it ends the parked read `started_event_id`,

        or else the subscription to the stream.'
    WorkflowStreamCreated:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowStreamCreated
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
        incarnation:
          type: string
        lifecycle:
          $ref: '#/components/schemas/Lifecycle'
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - stream_name
      - stream_id
      - owner
      - incarnation
      - lifecycle
      title: WorkflowStreamCreated
    WorkflowStreamReadCompleted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowStreamReadCompleted
        event_time:
          type: string
          format: date-time
        topic:
          items:
            type: string
            minLength: 1
          type: array
          maxItems: 100
        topic_prefix:
          items:
            type: string
            minLength: 1
          type: array
          maxItems: 100
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
        incarnation:
          type: string
        from_offset:
          type: integer
        to_offset:
          type: integer
        done:
          type: boolean
          description: The range ends with the close.
        started_event_id:
          type: integer
        wake_only:
          type: boolean
        timed_out:
          type: boolean
      type: object
      required:
      - event_id
      - type
      - event_time
      - topic
      - topic_prefix
      - stream_name
      - stream_id
      - owner
      - incarnation
      - from_offset
      - to_offset
      - done
      - started_event_id
      - wake_only
      - timed_out
      title: WorkflowStreamReadCompleted
      description: 'A page''s records come as the slice that has this event''s id.


        A wake has none: its range is empty, and lies where reading should go on.'
    WorkflowStreamReadStarted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowStreamReadStarted
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        topic:
          items:
            type: string
            minLength: 1
          type: array
          maxItems: 100
        topic_prefix:
          items:
            type: string
            minLength: 1
          type: array
          maxItems: 100
        stream_name:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
          description: Whose `stream_name` it is. The default is the workflow's own chain.
        from_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
        start:
          anyOf:
          - type: string
            enum:
            - earliest
            - tail
          - type: 'null'
        max_records:
          type: integer
          maximum: 9007199254740991
          minimum: 1
        wake_only:
          type: boolean
          description: Deliver no records. Park until there is a match, the stream closes or `wait` runs
            out.
        wait:
          anyOf:
          - type: string
          - type: 'null'
          description: The default is for ever.
          examples:
          - 1.5s
        create_wait:
          description: How long a `wake_only` read waits for a stream that does not exist yet.
          examples:
          - 1.5s
          type: string
        incarnation:
          anyOf:
          - type: string
          - type: 'null'
        start_offset:
          anyOf:
          - type: integer
          - type: 'null'
          description: This and `incarnation` are null if the stream does not exist yet.
      type: object
      title: WorkflowStreamReadStarted
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - topic
      - topic_prefix
      - stream_name
      - stream_id
      - owner
      - from_offset
      - start
      - max_records
      - wake_only
      - wait
      - create_wait
      - incarnation
      - start_offset
    WorkflowStreamRecordsAppended:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowStreamRecordsAppended
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
        incarnation:
          type: string
        from_offset:
          type: integer
        to_offset:
          type: integer
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - stream_name
      - stream_id
      - owner
      - incarnation
      - from_offset
      - to_offset
      title: WorkflowStreamRecordsAppended
    WorkflowStreamSubscribed:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowStreamSubscribed
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        stream_name:
          anyOf:
          - type: string
          - type: 'null'
        stream_id:
          anyOf:
          - type: string
          - type: 'null'
        owner:
          anyOf:
          - $ref: '#/components/schemas/Owner'
          - type: 'null'
        incarnation:
          type: string
        start_offset:
          type: integer
      type: object
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - stream_name
      - stream_id
      - owner
      - incarnation
      - start_offset
      title: WorkflowStreamSubscribed
      description: Without a `workflow_task_completed_event_id`, a client made the subscription.
    WorkflowSummary:
      properties:
        run_id:
          type: string
        status:
          type: string
          enum:
          - running
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          - continued_as_new
        task_queue:
          type: string
        start_time:
          type: string
          format: date-time
        close_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        search_attributes:
          additionalProperties: true
          type: object
        problem:
          anyOf:
          - type: string
            enum:
            - workflow_task_failing
            - activity_failing
          - type: 'null'
          description: Set from a failed attempt until one succeeds.
        paused:
          type: boolean
        summary:
          anyOf:
          - type: string
          - type: 'null'
        workflow_id:
          type: string
        workflow_type:
          type: string
        first_run_id:
          type: string
        memo:
          additionalProperties: true
          type: object
        parent:
          anyOf:
          - $ref: '#/components/schemas/Parent'
          - type: 'null'
        root:
          anyOf:
          - $ref: '#/components/schemas/Root'
          - type: 'null'
        schedule:
          anyOf:
          - $ref: '#/components/schemas/ScheduledBy'
          - type: 'null'
        build_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The build that it is pinned to, or until it is, the one that is running its task.
      type: object
      required:
      - run_id
      - status
      - task_queue
      - start_time
      - close_time
      - search_attributes
      - problem
      - paused
      - summary
      - workflow_id
      - workflow_type
      - first_run_id
      - memo
      - parent
      - root
      - schedule
      - build_id
      title: WorkflowSummary
    WorkflowTask:
      properties:
        task_token:
          type: string
        workflow_id:
          type: string
        run_id:
          type: string
        workflow_type:
          type: string
        attempt:
          type: integer
        task_timeout:
          examples:
          - 1.5s
          type: string
        previous_started_event_id:
          type: integer
          description: Where the last completed task started, or 0.
        previous_started_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: That event's time. A cached run that saw another time is from before a restore.
        started_event_id:
          type: integer
        history_bytes:
          type: integer
        continue_as_new_suggested:
          type: boolean
        query:
          anyOf:
          - $ref: '#/components/schemas/Query'
          - type: 'null'
        events:
          items:
            $ref: '#/components/schemas/HistoryEvent'
          type: array
        next_event_id:
          anyOf:
          - type: integer
          - type: 'null'
          description: 'Set if the events stop short: page the rest in from the history call.'
        stream_slices:
          items:
            $ref: '#/components/schemas/StreamSlice'
          type: array
      type: object
      required:
      - task_token
      - workflow_id
      - run_id
      - workflow_type
      - attempt
      - task_timeout
      - previous_started_event_id
      - previous_started_time
      - started_event_id
      - history_bytes
      - continue_as_new_suggested
      - query
      - events
      - next_event_id
      - stream_slices
      title: WorkflowTask
      description: With `query` set, replay the completed tasks up to `started_event_id` and answer it.
    WorkflowTaskCompleted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowTaskCompleted
        event_time:
          type: string
          format: date-time
        scheduled_event_id:
          type: integer
        started_event_id:
          type: integer
        consumed_stream_ranges:
          items:
            $ref: '#/components/schemas/StreamRange'
          type: array
        flags:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          description: What the worker asked to have recorded, so that a replay behaves as this task did.
      type: object
      required:
      - event_id
      - type
      - event_time
      - scheduled_event_id
      - started_event_id
      - consumed_stream_ranges
      title: WorkflowTaskCompleted
    WorkflowTaskFailed:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowTaskFailed
        event_time:
          type: string
          format: date-time
        scheduled_event_id:
          type: integer
        started_event_id:
          type: integer
        cause:
          type: string
          enum:
          - worker_failure
          - nondeterminism
          - bad_command
          - payload_too_large
          - unhandled_command
          - undelivered
          - reset
        failure:
          $ref: '#/components/schemas/Failure'
        base_run_id:
          anyOf:
          - type: string
          - type: 'null'
        new_run_id:
          anyOf:
          - type: string
          - type: 'null'
          description: 'For a reset: the run that goes on from here.'
      type: object
      required:
      - event_id
      - type
      - event_time
      - scheduled_event_id
      - started_event_id
      - cause
      - failure
      - base_run_id
      - new_run_id
      title: WorkflowTaskFailed
    WorkflowTaskScheduled:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowTaskScheduled
        event_time:
          type: string
          format: date-time
        task_queue:
          type: string
        attempt:
          type: integer
        notifications:
          items:
            $ref: '#/components/schemas/Notification'
          type: array
      type: object
      required:
      - event_id
      - type
      - event_time
      - task_queue
      - attempt
      - notifications
      title: WorkflowTaskScheduled
    WorkflowTaskStarted:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowTaskStarted
        event_time:
          type: string
          format: date-time
        scheduled_event_id:
          type: integer
        identity:
          anyOf:
          - type: string
          - type: 'null'
        continue_as_new_suggested:
          type: boolean
        build_id:
          anyOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - event_id
      - type
      - event_time
      - scheduled_event_id
      - identity
      - continue_as_new_suggested
      title: WorkflowTaskStarted
    WorkflowTaskTimedOut:
      properties:
        event_id:
          type: integer
        type:
          type: string
          const: WorkflowTaskTimedOut
        event_time:
          type: string
          format: date-time
        scheduled_event_id:
          type: integer
        started_event_id:
          type: integer
      type: object
      required:
      - event_id
      - type
      - event_time
      - scheduled_event_id
      - started_event_id
      title: WorkflowTaskTimedOut
    WorkflowTasks:
      properties:
        tasks:
          items:
            $ref: '#/components/schemas/WorkflowTask'
          type: array
      type: object
      required:
      - tasks
      title: WorkflowTasks
  responses:
    Invalid:
      description: The request is malformed. Nothing was stored.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: invalid_argument
            reason: invalid_argument
            message: The field workflow_type is required.
            details: {}
    Unauthenticated:
      description: The token is missing, not valid or expired.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: unauthenticated
            reason: token_expired
            message: The token has expired.
            details: {}
    PermissionDenied:
      description: The token, the Origin or the Host does not allow this call.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: permission_denied
            reason: permission_denied
            message: This call needs write access to the namespace.
            details: {}
    NotFound:
      description: The namespace, or what the call names, does not exist.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: not_found
            reason: stream_not_found
            message: There is no stream "orders".
            details: {}
    Conflict:
      description: It exists already, or its state does not allow this call.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: failed_precondition
            reason: stream_closed
            message: The stream "orders" is closed.
            details: {}
    Gone:
      description: The records have expired or were removed.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: out_of_range
            reason: stream_expired
            message: These records are no longer kept.
            details: {}
    TooLarge:
      description: The request could never fit. `details.limit` names the limit.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: resource_exhausted
            reason: stream_too_large
            message: The record is too large.
            details: {}
    Exhausted:
      description: A quota or a limit is reached for now. See `Retry-After`.
      headers:
        Retry-After:
          description: Seconds to wait, where waiting helps.
          schema:
            type: integer
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: resource_exhausted
            reason: resource_exhausted
            message: The namespace is over its rate limit.
            details: {}
    SwitchedOff:
      description: '`stream.enabled` is off in this namespace.'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: unimplemented
            reason: stream_disabled
            message: Streams are off in this namespace.
            details: {}
    Unavailable:
      description: Try again after `Retry-After`, with the same ids.
      headers:
        Retry-After:
          description: Seconds to wait, where waiting helps.
          schema:
            type: integer
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            code: unavailable
            reason: unavailable
            message: 'This server is shutting down: connect again.'
            details: {}
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: Needed once the server has --auth-secret or --auth-jwks-url.
tags:
- name: Workflows
- name: Activities
- name: Lists
- name: Schedules
- name: Batches
- name: Limits
- name: Workers
- name: Streams
- name: Chat clients
- name: Channels
- name: Namespaces
