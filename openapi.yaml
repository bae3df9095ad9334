# Made by scripts/openapi. Do not edit.
openapi: 3.1.0
info:
  title: Tailrace
  version: 0.1.0
  description: 'Durable workflows and streams over HTTP/JSON and server-sent events.


    Fields are snake_case, and camelCase is read too. Durations are text like `1.5s` or `1h30m`, or a
    number of seconds. Percent-encode ids in paths, `/` included. Ignore fields, record kinds and event
    types that you do not know.'
tags:
- name: Workflows
- name: Activities
- name: Lists
- name: Workers
- name: Streams
- name: Channels
- name: Namespaces
paths:
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}:
    post:
      operationId: StartWorkflowExecution
      tags:
      - Workflows
      summary: Start a workflow
      description: 'An id has at most one open run. With `wait`, the answer also has the chain''s outcome.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
              workflow_type: Chat
              task_queue: chat
              input: Hello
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
    get:
      operationId: DescribeWorkflowExecution
      tags:
      - Workflows
      summary: Describe a run
      description: 'It shows what is pending, with each thing''s last failure.


        Needs read access.'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
                workflow_id: chat-1
                workflow_type: Chat
                first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                memo: {}
                parent: null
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
                pending_workflow_task: null
                pending_activities:
                - start_to_close_timeout: 1.5s
                  schedule_to_close_timeout: 1.5s
                  schedule_to_start_timeout: 1.5s
                  heartbeat_timeout: 1.5s
                  state: backing_off
                  attempt: 1
                  next_attempt_time: null
                  started_time: null
                  last_failure: null
                  activity_id: answer-1
                  activity_type: answer
                  task_queue: chat
                  scheduled_event_id: 1
                  scheduled_time: '2030-01-01T12:00:00Z'
                  identity: null
                  heartbeat_time: null
                  heartbeat_details: any JSON value
                  cancel_requested: false
                pending_timers:
                - timer_id: timer-id
                  started_event_id: 1
                  fire_time: '2030-01-01T12:00:00Z'
                pending_children:
                - workflow_id: chat-1
                  workflow_type: Chat
                  run_id: null
                  initiated_event_id: 1
                  parent_close_policy: terminate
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
    delete:
      operationId: DeleteWorkflowExecution
      tags:
      - Workflows
      summary: Delete a run, terminating it first if it is open
      description: 'A chain''s streams go with its last run.


        Needs admin access.'
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/result:
    get:
      operationId: GetWorkflowExecutionResult
      tags:
      - Workflows
      summary: Get a workflow's outcome
      description: 'It follows continue-as-new, retry, cron and reset to the end of the chain.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/result/sse:
    get:
      operationId: GetWorkflowExecutionResultSse
      tags:
      - Workflows
      summary: Wait for a workflow's outcome, as one event
      description: Needs read access.
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/signal/{name}:
    post:
      operationId: SignalWorkflowExecution
      tags:
      - Workflows
      summary: Send a signal
      description: 'Once acknowledged, it is handled before the chain can complete.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/signal-with-start/{name}:
    post:
      operationId: SignalWithStartWorkflowExecution
      tags:
      - Workflows
      summary: Send a signal, starting the workflow first if it is not running
      description: Needs write access.
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
              workflow_type: Chat
              task_queue: chat
              signal_input: Hello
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/query/{name}:
    post:
      operationId: QueryWorkflow
      tags:
      - Workflows
      summary: Ask a worker about a run's state
      description: 'The answer covers every event that was acknowledged before the query. It writes nothing,
        and

        works on closed runs. With no worker it is a 503.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/update/{name}:
    post:
      operationId: UpdateWorkflowExecution
      tags:
      - Workflows
      summary: Send an update, and wait for its answer
      description: 'If `wait` runs out, the stage is still `requested`: ask again by `update_id`.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/updates/{update_id}:
    get:
      operationId: PollWorkflowExecutionUpdate
      tags:
      - Workflows
      summary: Get an update's stage and answer
      description: Needs read access.
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/updates/{update_id}/sse:
    get:
      operationId: PollWorkflowExecutionUpdateSse
      tags:
      - Workflows
      summary: Wait for an update's answer, as one event
      description: Needs read access.
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/cancel:
    post:
      operationId: RequestCancelWorkflowExecution
      tags:
      - Workflows
      summary: Ask a workflow to cancel
      description: 'Its code decides how, and whether, it stops.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/terminate:
    post:
      operationId: TerminateWorkflowExecution
      tags:
      - Workflows
      summary: End a workflow at once, without running its code
      description: Needs write access.
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/reset:
    post:
      operationId: ResetWorkflowExecution
      tags:
      - Workflows
      summary: Run a workflow again from one of its workflow tasks
      description: 'The new run joins the chain. Later signals are applied again, and later output is
        withdrawn.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/history:
    get:
      operationId: GetWorkflowExecutionHistory
      tags:
      - Workflows
      summary: Read a page of a run's history
      description: 'With `include_records`, the stream records that its events consumed come with it.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
                  workflow_id: chat-1
                  original_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  input: any JSON value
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/history/sse:
    get:
      operationId: GetWorkflowExecutionHistorySse
      tags:
      - Workflows
      summary: Follow a run's history to its close
      description: 'An event''s SSE id is `<event_id>-<run_id>`, so a reconnect stays with its run. With

        `include_records`, an event that consumed records carries them as `stream_slices`.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
                workflow_id: chat-1
                original_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                input: any JSON value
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
  /api/v1/namespaces/{namespace}/activities/{activity_id}:
    post:
      operationId: StartActivityExecution
      tags:
      - Activities
      summary: Start a standalone activity
      description: 'It has the attempts and timeouts of any activity, its own result, and streams of its
        own.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
              task_queue: chat
              input: Hello
              start_to_close_timeout: 1m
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
    get:
      operationId: DescribeActivityExecution
      tags:
      - Activities
      summary: Describe a standalone activity
      description: Needs read access.
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
                state: backing_off
                attempt: 1
                next_attempt_time: null
                started_time: null
                last_failure: null
                activity_id: answer-1
                activity_type: answer
                task_queue: chat
                scheduled_event_id: 1
                scheduled_time: '2030-01-01T12:00:00Z'
                identity: null
                heartbeat_time: null
                heartbeat_details: any JSON value
                cancel_requested: false
                run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                status: running
                start_time: '2030-01-01T12:00:00Z'
                close_time: null
                search_attributes: {}
                state_transition_count: 0
                retry_policy: null
                streams:
                - stream_name: output
                  stream_id: orders
                  incarnation: null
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
    delete:
      operationId: DeleteActivityExecution
      tags:
      - Activities
      summary: Delete a standalone activity and its streams, terminating it first if it is open
      description: Needs admin access.
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/activities/{activity_id}/result:
    get:
      operationId: GetActivityExecutionResult
      tags:
      - Activities
      summary: Get a standalone activity's outcome
      description: Needs read access.
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/activities/{activity_id}/result/sse:
    get:
      operationId: GetActivityExecutionResultSse
      tags:
      - Activities
      summary: Wait for a standalone activity's outcome, as one event
      description: Needs read access.
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/activities/{activity_id}/cancel:
    post:
      operationId: RequestCancelActivityExecution
      tags:
      - Activities
      summary: Ask a standalone activity to cancel
      description: 'A running attempt learns of it from its heartbeat''s answer.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/activities/{activity_id}/terminate:
    post:
      operationId: TerminateActivityExecution
      tags:
      - Activities
      summary: End a standalone activity at once
      description: Needs write access.
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows:
    get:
      operationId: ListWorkflowExecutions
      tags:
      - Lists
      summary: List workflows' runs, newest first
      description: 'The filter takes `WorkflowId`, `RunId`, `WorkflowType`, `TaskQueue`, `ExecutionStatus`,

        `StartTime`, `CloseTime` and search attributes, as in

        `WorkflowType = ''Order'' AND ExecutionStatus IN (''failed'', ''timed_out'')`.


        Needs read access.'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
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
        description: More than 1,000 acts as 1,000.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      - name: query
        in: query
        required: false
        description: 'A filter: comparisons of fields with values, joined by AND, OR and NOT.'
        schema:
          type: string
          maxLength: 65536
          default: ''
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
                  workflow_id: chat-1
                  workflow_type: Chat
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  memo: {}
                  parent: null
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
  /api/v1/namespaces/{namespace}/workflow-count:
    get:
      operationId: CountWorkflowExecutions
      tags:
      - Lists
      summary: Count the runs that the same filter would list
      description: Needs read access.
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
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
        description: 'A filter: comparisons of fields with values, joined by AND, OR and NOT.'
        schema:
          type: string
          maxLength: 65536
          default: ''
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
  /api/v1/namespaces/{namespace}/activities:
    get:
      operationId: ListActivityExecutions
      tags:
      - Lists
      summary: List standalone activities, newest first
      description: 'The filter is that of workflows, with `ActivityId` and `ActivityType`.


        Needs read access.'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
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
        description: More than 1,000 acts as 1,000.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      - name: query
        in: query
        required: false
        description: 'A filter: comparisons of fields with values, joined by AND, OR and NOT.'
        schema:
          type: string
          maxLength: 65536
          default: ''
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
  /api/v1/namespaces/{namespace}/task-queues:
    get:
      operationId: ListTaskQueues
      tags:
      - Lists
      summary: List the task queues that have a backlog or recent pollers, by name
      description: Needs read access.
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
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
        description: More than 1,000 acts as 1,000.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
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
  /api/v1/namespaces/{namespace}/task-queues/{task_queue}:
    get:
      operationId: DescribeTaskQueue
      tags:
      - Lists
      summary: Describe a task queue's backlog and recent pollers
      description: 'A queue needs no creating, so one that was never used is simply empty.


        Needs read access.'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/task-queues/{task_queue}/workflow-tasks/poll:
    post:
      operationId: PollWorkflowTaskQueue
      tags:
      - Workers
      summary: Take workflow tasks and queries
      description: Needs write access.
      x-access: write
      x-quota: poll
      security:
      - bearer: []
      - {}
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
                  started_event_id: 1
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
                    workflow_id: chat-1
                    original_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                    first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                    input: any JSON value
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
  /api/v1/namespaces/{namespace}/task-queues/{task_queue}/workflow-tasks/poll/sse:
    post:
      operationId: PollWorkflowTaskQueueSse
      tags:
      - Workers
      summary: Take workflow tasks and queries as they come, until `max_tasks`
      description: Needs write access.
      x-access: write
      x-quota: poll
      security:
      - bearer: []
      - {}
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
                started_event_id: 1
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
                  workflow_id: chat-1
                  original_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  first_run_id: 0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680
                  input: any JSON value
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
  /api/v1/namespaces/{namespace}/task-queues/{task_queue}/activity-tasks/poll:
    post:
      operationId: PollActivityTaskQueue
      tags:
      - Workers
      summary: Take activity tasks
      description: Needs write access.
      x-access: write
      x-quota: poll
      security:
      - bearer: []
      - {}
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
                  input: any JSON value
                  attempt: 1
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
  /api/v1/namespaces/{namespace}/task-queues/{task_queue}/activity-tasks/poll/sse:
    post:
      operationId: PollActivityTaskQueueSse
      tags:
      - Workers
      summary: Take activity tasks as they come, until `max_tasks`
      description: Needs write access.
      x-access: write
      x-quota: poll
      security:
      - bearer: []
      - {}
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
                input: any JSON value
                attempt: 1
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
  /api/v1/namespaces/{namespace}/workflow-tasks/complete:
    post:
      operationId: RespondWorkflowTaskCompleted
      tags:
      - Workers
      summary: Complete a workflow task with its commands
      description: 'They commit together or not at all. A malformed command fails the task, and is named.


        Needs write access.'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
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
              task_token: task-token
              commands:
              - type: CompleteWorkflowExecution
                result: done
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
  /api/v1/namespaces/{namespace}/workflow-tasks/fail:
    post:
      operationId: RespondWorkflowTaskFailed
      tags:
      - Workers
      summary: Fail a workflow task
      description: 'The run is unharmed: the task is retried, at once the first time and then with a backoff.


        Needs write access.'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/workflow-tasks/heartbeat:
    post:
      operationId: RecordWorkflowTaskHeartbeat
      tags:
      - Workers
      summary: Renew a workflow task's timeout, for up to 30 minutes in all
      description: Needs write access.
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/workflow-tasks/answer:
    post:
      operationId: RespondQueryTaskCompleted
      tags:
      - Workers
      summary: Answer a query
      description: Needs write access.
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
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
              task_token: task-token
              result: 42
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
  /api/v1/namespaces/{namespace}/activity-tasks/complete:
    post:
      operationId: RespondActivityTaskCompleted
      tags:
      - Workers
      summary: Complete an activity with its result
      description: Needs write access.
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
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
              task_token: task-token
              result: Hello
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
  /api/v1/namespaces/{namespace}/activity-tasks/fail:
    post:
      operationId: RespondActivityTaskFailed
      tags:
      - Workers
      summary: Fail an activity's attempt. Its retry policy decides what follows
      description: Needs write access.
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/activity-tasks/cancel:
    post:
      operationId: RespondActivityTaskCanceled
      tags:
      - Workers
      summary: Confirm that an activity has stopped, after it was asked to cancel
      description: Needs write access.
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/activity-tasks/heartbeat:
    post:
      operationId: RecordActivityTaskHeartbeat
      tags:
      - Workers
      summary: Show that an attempt is alive, and leave details for the next one
      description: Needs write access.
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/tasks/complete:
    post:
      operationId: RespondTasksCompleted
      tags:
      - Workers
      summary: Complete many tasks in one call
      description: 'Each is handled as its own call would be, and succeeds or fails by itself.


        Needs write access.'
      x-access: write
      x-quota: reply
      security:
      - bearer: []
      - {}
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
              - task_token: task-token
                result: Hello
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
  /api/v1/namespaces/{namespace}/streams/{stream_id}:
    post:
      operationId: CreateStream
      tags:
      - Streams
      summary: Create a standalone stream
      description: 'Creating it again with the same lifecycle succeeds, with `created` false.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
    delete:
      operationId: DeleteStream
      tags:
      - Streams
      summary: Delete a standalone stream and its records
      description: Needs admin access.
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: Delete it even though workflows are reading it. Their replay will then fail.
        schema:
          type: boolean
          default: false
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
    get:
      operationId: DescribeStream
      tags:
      - Streams
      summary: Describe a standalone stream
      description: 'It shows the latest 1,000 producers, and the 1,000 consumers with the lowest floors.


        Needs read access.'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/streams/{stream_id}/records:
    post:
      operationId: AddMessages
      tags:
      - Streams
      summary: Append records to a standalone stream
      description: 'An append is atomic. With `producer_id` and `sequence`, repeating it is safe.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
    get:
      operationId: PollMessages
      tags:
      - Streams
      summary: Read a page of a standalone stream
      description: 'With `wait`, it waits for a record that passes the filter. Go on from `next_offset`.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: Begin at the newest n data records that match and are not withdrawn.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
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
        description: How long to wait for a stream, or an owner, that does not exist yet.
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams/{stream_name}/records:
    post:
      operationId: AddWorkflowMessages
      tags:
      - Streams
      summary: Append records to an owned stream, which the first append creates
      description: 'With a `task_token`, a later attempt fences the earlier ones and withdraws what they
        wrote.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
    get:
      operationId: PollWorkflowMessages
      tags:
      - Streams
      summary: Read a page of an owned stream
      description: 'A name that was never written reads as empty, and closes when its owner ends.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
        description: Begin at the newest n data records that match and are not withdrawn.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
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
        description: How long to wait for a stream, or an owner, that does not exist yet.
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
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
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams/{stream_name}/records:
    post:
      operationId: AddActivityMessages
      tags:
      - Streams
      summary: Append records to an owned stream, which the first append creates
      description: 'With a `task_token`, a later attempt fences the earlier ones and withdraws what they
        wrote.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
    get:
      operationId: PollActivityMessages
      tags:
      - Streams
      summary: Read a page of an owned stream
      description: 'A name that was never written reads as empty, and closes when its owner ends.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
        description: Begin at the newest n data records that match and are not withdrawn.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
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
        description: How long to wait for a stream, or an owner, that does not exist yet.
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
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
  /api/v1/namespaces/{namespace}/appends:
    post:
      operationId: AddMessagesToStreams
      tags:
      - Streams
      summary: Make many appends in one call
      description: 'Each is handled as its own call would be, counts against the quota, and succeeds or
        fails by

        itself. They are in no order, so give one producer only one of them.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
              - source: streams/orders
                records:
                - body: Hello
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
  /api/v1/namespaces/{namespace}/streams/{stream_id}/finish-writing:
    post:
      operationId: FinishWriting
      tags:
      - Streams
      summary: Fence one producer, until it comes back with a higher attempt
      description: Needs write access.
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/streams/{stream_id}/close:
    post:
      operationId: CloseStream
      tags:
      - Streams
      summary: Close a standalone stream
      description: 'A second close changes nothing, and returns the first.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams/{stream_name}/close:
    post:
      operationId: CloseWorkflowStream
      tags:
      - Streams
      summary: Close an owned stream
      description: 'Only a standalone activity''s running attempt may. A workflow closes its streams by
        a command.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams/{stream_name}/close:
    post:
      operationId: CloseActivityStream
      tags:
      - Streams
      summary: Close an owned stream
      description: 'Only a standalone activity''s running attempt may. A workflow closes its streams by
        a command.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/streams/{stream_id}/truncate:
    post:
      operationId: TruncateStream
      tags:
      - Streams
      summary: Drop a stream's records below an offset
      description: Needs admin access.
      x-access: admin
      x-quota: write
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/streams/{stream_id}/records/sse:
    get:
      operationId: PollMessagesSse
      tags:
      - Streams
      summary: Follow a standalone stream to its close, or to `to_offset`
      description: 'A record''s SSE id is `<offset>-<incarnation>`.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: Begin at the newest n data records that match and are not withdrawn.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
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
        description: How long to wait for a stream, or an owner, that does not exist yet.
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams/{stream_name}/records/sse:
    get:
      operationId: PollWorkflowMessagesSse
      tags:
      - Streams
      summary: Follow an owned stream to its close, or to `to_offset`
      description: 'It goes on through retries, continue-as-new and resets. A record''s SSE id is

        `<offset>-<incarnation>`, so a reconnect stays with its stream if the owner''s id is used again.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
        description: Begin at the newest n data records that match and are not withdrawn.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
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
        description: How long to wait for a stream, or an owner, that does not exist yet.
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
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
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams/{stream_name}/records/sse:
    get:
      operationId: PollActivityMessagesSse
      tags:
      - Streams
      summary: Follow an owned stream to its close, or to `to_offset`
      description: 'It goes on through retries, continue-as-new and resets. A record''s SSE id is

        `<offset>-<incarnation>`, so a reconnect stays with its stream if the owner''s id is used again.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
        description: Begin at the newest n data records that match and are not withdrawn.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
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
        description: How long to wait for a stream, or an owner, that does not exist yet.
        schema:
          examples:
          - 1.5s
          default: 0s
          anyOf:
          - type: string
          - type: number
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
  /api/v1/namespaces/{namespace}/feed/sse:
    get:
      operationId: PollFeedSse
      tags:
      - Streams
      summary: Follow up to 100 streams on one connection, each from its earliest record
      description: 'A source ends with its close or its error, and the feed when all have ended. An event''s
        SSE id

        resumes all the sources.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: A stream's path below the namespace, such as `streams/ID` or `workflows/ID/streams/NAME`.
        schema:
          type: array
          items:
            type: string
            maxLength: 65536
          minItems: 1
          maxItems: 100
          examples:
          - - streams/orders
        example:
        - streams/orders
      - name: create_wait
        in: query
        required: false
        description: How long to wait for a stream, or an owner, that does not exist yet.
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams/{stream_name}:
    get:
      operationId: DescribeWorkflowStream
      tags:
      - Streams
      summary: Describe an owned stream
      description: 'A name that was never written is described as empty.


        Needs read access.'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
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
                $ref: '#/components/schemas/StreamDescription'
              example:
                stream_id: orders
                stream_name: output
                incarnation: incarnation
                owner: null
                status: open
                base_offset: 0
                head_offset: 0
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
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams/{stream_name}:
    get:
      operationId: DescribeActivityStream
      tags:
      - Streams
      summary: Describe an owned stream
      description: 'A name that was never written is described as empty.


        Needs read access.'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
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
                $ref: '#/components/schemas/StreamDescription'
              example:
                stream_id: orders
                stream_name: output
                incarnation: incarnation
                owner: null
                status: open
                base_offset: 0
                head_offset: 0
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/streams:
    get:
      operationId: ListWorkflowStreams
      tags:
      - Streams
      summary: List the streams that an owner holds, by name
      description: 'Closed and expired streams are listed too. One that a workflow adopted has a `stream_id`.


        Needs read access.'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
      - name: page_size
        in: query
        required: false
        description: More than 1,000 acts as 1,000.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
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
  /api/v1/namespaces/{namespace}/activities/{activity_id}/streams:
    get:
      operationId: ListActivityStreams
      tags:
      - Streams
      summary: List the streams that an owner holds, by name
      description: 'Closed and expired streams are listed too. One that a workflow adopted has a `stream_id`.


        Needs read access.'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
      - name: page_size
        in: query
        required: false
        description: More than 1,000 acts as 1,000.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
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
  /api/v1/namespaces/{namespace}/streams:
    get:
      operationId: ListStreams
      tags:
      - Streams
      summary: List standalone streams, newest first
      description: 'The filter takes `StreamId`, `Status`, `CreateTime` and `CloseTime`, as in

        `StreamId STARTS_WITH ''orders/'' AND Status = ''open''`.


        Needs read access.'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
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
        description: More than 1,000 acts as 1,000.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
      - name: next_page_token
        in: query
        required: false
        schema:
          type: string
          maxLength: 65536
      - name: query
        in: query
        required: false
        description: 'A filter: comparisons of fields with values, joined by AND, OR and NOT.'
        schema:
          type: string
          maxLength: 65536
          default: ''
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/subscriptions:
    post:
      operationId: SubscribeWorkflow
      tags:
      - Streams
      summary: Subscribe a workflow to its own stream or to a standalone one
      description: 'Subscribing again never moves the cursor.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/streams/{stream_id}/consumers:
    post:
      operationId: RegisterStreamConsumer
      tags:
      - Streams
      summary: Set a floor on a stream for an open run
      description: 'The server does this by itself for every reader. The call is for operators.


        Needs system admin access.'
      x-access: system
      x-quota: write
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/advance-consumer-head:
    post:
      operationId: AdvanceConsumerHead
      tags:
      - Streams
      summary: Have a run look at a standalone stream's head again
      description: 'The server does this by itself after every append. The call is for operators.


        Needs system admin access.'
      x-access: system
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/channels/{channel}/notify:
    post:
      operationId: NotifyChannel
      tags:
      - Channels
      summary: Notify a channel
      description: 'Its listeners are handed the notification soon after the answer. Notifications may
        be merged or

        repeated, and each listener is in the end handed the highest counter.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/channels/{channel}/listeners:
    post:
      operationId: RegisterChannelListener
      tags:
      - Channels
      summary: Have a channel's notifications posted to a URL
      description: 'The latest, if there is one, is posted at once.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/channels/{channel}/listeners/{listener_id}:
    delete:
      operationId: UnregisterChannelListener
      tags:
      - Channels
      summary: Remove a callback, if it is there
      description: Needs write access.
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/channels/{channel}/notifications:
    get:
      operationId: PollChannel
      tags:
      - Channels
      summary: Read a channel's retained notifications above a counter
      description: Needs read access.
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: From an earlier answer. If the name now means another channel, the read starts over.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/channels/{channel}/notifications/sse:
    get:
      operationId: PollChannelSse
      tags:
      - Channels
      summary: Follow a channel
      description: 'An SSE id is `<counter>-<incarnation>`. Only a stream''s channel ends, with its close.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: From an earlier answer. If the name now means another channel, the read starts over.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/channels/{channel}:
    get:
      operationId: DescribeChannel
      tags:
      - Channels
      summary: Describe a channel and its listeners
      description: Needs read access.
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces/{namespace}/channels:
    get:
      operationId: ListChannels
      tags:
      - Channels
      summary: List the independent channels, by name
      description: 'A stream''s channel is listed only while it has listeners.


        Needs read access.'
      x-access: read
      x-quota: visibility
      security:
      - bearer: []
      - {}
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
        description: More than 1,000 acts as 1,000.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}/notify:
    post:
      operationId: NotifyLinkedChannel
      tags:
      - Channels
      summary: Notify a run's channel
      description: 'The run needs no subscription, and has the notification by the time of the answer.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}/listeners:
    post:
      operationId: RegisterLinkedChannelListener
      tags:
      - Channels
      summary: Have the notifications of a run's channel posted to a URL
      description: 'A post that is held when the run closes is still made.


        Needs write access.'
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}/listeners/{listener_id}:
    delete:
      operationId: UnregisterLinkedChannelListener
      tags:
      - Channels
      summary: Remove a callback from a run's channel, if it is there
      description: Needs write access.
      x-access: write
      x-quota: write
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}/notifications:
    get:
      operationId: PollLinkedChannel
      tags:
      - Channels
      summary: Read the retained notifications of a run's channel above a counter
      description: 'A poll that is waiting when the run closes is answered at once.


        Needs read access.'
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: From an earlier answer. If the name now means another channel, the read starts over.
        schema:
          type: string
          minLength: 1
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}/notifications/sse:
    get:
      operationId: PollLinkedChannelSse
      tags:
      - Channels
      summary: Follow a run's channel until the run closes
      description: Needs read access.
      x-access: read
      x-quota: poll
      security:
      - bearer: []
      - {}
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
        description: From an earlier answer. If the name now means another channel, the read starts over.
        schema:
          type: string
          minLength: 1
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
        description: The default is the current run.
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
  /api/v1/namespaces/{namespace}/workflows/{workflow_id}/channels/{channel}:
    get:
      operationId: DescribeLinkedChannel
      tags:
      - Channels
      summary: Describe a run's channel and its listeners
      description: Needs read access.
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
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
        description: The default is the current run.
        schema:
          type: string
          minLength: 1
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
  /api/v1/namespaces/{namespace}/read-tokens:
    post:
      operationId: CreateReadToken
      tags:
      - Streams
      summary: Make a token that reads the named streams only
      description: 'It is the only kind of token that may go in a URL, which is all that `EventSource`
        can send.


        Needs read access.'
      x-access: read
      x-quota: read
      security:
      - bearer: []
      - {}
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
  /api/v1/namespaces:
    post:
      operationId: RegisterNamespace
      tags:
      - Namespaces
      summary: Create a namespace
      description: 'Streams are off in a new namespace until its setting `stream.enabled` is true.


        Needs system admin access.'
      x-access: system
      x-quota: control
      security:
      - bearer: []
      - {}
      parameters: []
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
    get:
      operationId: ListNamespaces
      tags:
      - Namespaces
      summary: List the namespaces that the caller may read
      description: Needs read access.
      x-access: read
      x-quota: control
      security:
      - bearer: []
      - {}
      parameters:
      - name: page_size
        in: query
        required: false
        description: More than 1,000 acts as 1,000.
        schema:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 100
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
  /api/v1/namespaces/{namespace}:
    get:
      operationId: DescribeNamespace
      tags:
      - Namespaces
      summary: Describe a namespace and its settings
      description: Needs read access.
      x-access: read
      x-quota: control
      security:
      - bearer: []
      - {}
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
    patch:
      operationId: UpdateNamespace
      tags:
      - Namespaces
      summary: Change a namespace's retention, settings or active cluster
      description: 'The change applies at once on this node, and within two seconds on every other.


        Needs system admin access.'
      x-access: system
      x-quota: control
      security:
      - bearer: []
      - {}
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
components:
  schemas:
    ActivityDescription:
      type: object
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
        state:
          enum:
          - backing_off
          - scheduled
          - started
          type: string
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
        run_id:
          type: string
        status:
          enum:
          - running
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          - continued_as_new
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
          type: object
          additionalProperties: true
        state_transition_count:
          type: integer
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        streams:
          type: array
          items:
            $ref: '#/components/schemas/OpenStream'
      required:
      - start_to_close_timeout
      - schedule_to_close_timeout
      - schedule_to_start_timeout
      - heartbeat_timeout
      - state
      - attempt
      - next_attempt_time
      - started_time
      - last_failure
      - activity_id
      - activity_type
      - task_queue
      - scheduled_event_id
      - scheduled_time
      - identity
      - heartbeat_time
      - heartbeat_details
      - cancel_requested
      - run_id
      - status
      - start_time
      - close_time
      - search_attributes
      - state_transition_count
      - retry_policy
      - streams
      title: ActivityDescription
    ActivityDetails:
      type: object
      properties:
        task_token:
          type: string
          maxLength: 65536
        details:
          description: A heartbeat that leaves this out keeps the earlier details.
      required:
      - task_token
      title: ActivityDetails
      additionalProperties: false
    ActivityList:
      type: object
      properties:
        executions:
          type: array
          items:
            $ref: '#/components/schemas/ActivitySummary'
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - executions
      - next_page_token
      title: ActivityList
    ActivitySummary:
      type: object
      properties:
        run_id:
          type: string
        status:
          enum:
          - running
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          - continued_as_new
          type: string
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
          type: object
          additionalProperties: true
        activity_id:
          type: string
        activity_type:
          type: string
      required:
      - run_id
      - status
      - task_queue
      - start_time
      - close_time
      - search_attributes
      - activity_id
      - activity_type
      title: ActivitySummary
    ActivityTask:
      type: object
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
        input: {}
        attempt:
          type: integer
        heartbeat_details: {}
        scheduled_time:
          type: string
          format: date-time
        started_time:
          type: string
          format: date-time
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
      - input
      - attempt
      - heartbeat_details
      - scheduled_time
      - started_time
      title: ActivityTask
      description: A standalone activity has no `workflow_id`.
    ActivityTaskCancelRequested:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: ActivityTaskCancelRequested
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - activity_id
      - scheduled_event_id
      title: ActivityTaskCancelRequested
    ActivityTaskCanceled:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: ActivityTaskCanceled
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - activity_id
      - scheduled_event_id
      - started_event_id
      - details
      title: ActivityTaskCanceled
    ActivityTaskCompleted:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: ActivityTaskCompleted
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - activity_id
      - scheduled_event_id
      - started_event_id
      - result
      title: ActivityTaskCompleted
    ActivityTaskFailed:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: ActivityTaskFailed
          type: string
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: ActivityTaskScheduled
          type: string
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
        activity_type:
          type: string
          minLength: 1
        input: {}
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        activity_id:
          type: string
        task_queue:
          type: string
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - start_to_close_timeout
      - schedule_to_close_timeout
      - schedule_to_start_timeout
      - heartbeat_timeout
      - activity_type
      - input
      - retry_policy
      - activity_id
      - task_queue
      title: ActivityTaskScheduled
    ActivityTaskStarted:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: ActivityTaskStarted
          type: string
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: ActivityTaskTimedOut
          type: string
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
          enum:
          - schedule_to_start
          - start_to_close
          - schedule_to_close
          - heartbeat
          type: string
        failure:
          $ref: '#/components/schemas/Failure'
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
      type: object
      properties:
        tasks:
          type: array
          items:
            $ref: '#/components/schemas/ActivityTask'
      required:
      - tasks
      title: ActivityTasks
    AdvanceConsumerRequest:
      type: object
      properties:
        stream_id:
          type: string
          minLength: 1
        head_offset:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          default: 0
          description: 'A hint only: the run looks at the real head.'
      required:
      - stream_id
      title: AdvanceConsumerRequest
      additionalProperties: false
    AdvanceConsumerResponse:
      type: object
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
      required:
      - consumer_closed
      - successor_run_id
      - successor_start_offset
      title: AdvanceConsumerResponse
    AnswerQuery:
      type: object
      properties:
        task_token:
          type: string
          maxLength: 65536
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - task_token
      title: AnswerQuery
      additionalProperties: false
    AppendRequest:
      type: object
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
          type: array
          items:
            $ref: '#/components/schemas/NewRecord'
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
      title: AppendRequest
      additionalProperties: false
    AppendResponse:
      type: object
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
      required:
      - first_offset
      - next_offset
      - count
      - deduplicated
      - cancel_requested
      title: AppendResponse
    AppendResult:
      type: object
      properties:
        appended:
          anyOf:
          - $ref: '#/components/schemas/AppendResponse'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/ItemProblem'
          - type: 'null'
      title: AppendResult
      required:
      - appended
      - error
    AppendResults:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/AppendResult'
      required:
      - results
      title: AppendResults
    AppendStreamRecords:
      type: object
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
          const: AppendStreamRecords
          type: string
        records:
          type: array
          items:
            $ref: '#/components/schemas/NewRecord'
          minItems: 1
      required:
      - type
      - records
      title: AppendStreamRecords
      additionalProperties: false
    Appends:
      type: object
      properties:
        appends:
          type: array
          items:
            $ref: '#/components/schemas/SourcedAppend'
          maxItems: 200
          default: []
      title: Appends
      additionalProperties: false
    Backlog:
      type: object
      properties:
        kind:
          enum:
          - workflow
          - activity
          type: string
        count:
          type: integer
          description: Counted up to 100,000.
        age:
          examples:
          - 1.5s
          description: How long the oldest task has waited.
          type: string
      required:
      - kind
      - count
      - age
      title: Backlog
    CallbackListener:
      type: object
      properties:
        kind:
          const: callback
          type: string
        listener_id:
          type: string
        url:
          type: string
        header_names:
          type: array
          items:
            type: string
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
        next_attempt_time:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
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
      type: object
      properties:
        type:
          const: CancelTimer
          type: string
        timer_id:
          type: string
          minLength: 1
      required:
      - type
      - timer_id
      title: CancelTimer
      additionalProperties: false
    CancelWorkflowExecution:
      type: object
      properties:
        type:
          const: CancelWorkflowExecution
          type: string
        details: {}
      required:
      - type
      title: CancelWorkflowExecution
      additionalProperties: false
    CarriedCursor:
      type: object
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
      required:
      - from_offset
      title: CarriedCursor
      additionalProperties: false
    ChannelDescription:
      type: object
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
        kind:
          enum:
          - independent
          - linked
          type: string
        linked_to:
          anyOf:
          - $ref: '#/components/schemas/LinkedTo'
          - type: 'null'
        incarnation:
          anyOf:
          - type: string
          - type: 'null'
        listeners:
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/WorkflowListener'
            - $ref: '#/components/schemas/CallbackListener'
            discriminator:
              propertyName: kind
              mapping:
                workflow: '#/components/schemas/WorkflowListener'
                callback: '#/components/schemas/CallbackListener'
      required:
      - channel
      - latest
      - listener_count
      - retained_count
      - kind
      - linked_to
      - incarnation
      - listeners
      title: ChannelDescription
    ChannelSummary:
      type: object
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
      required:
      - channel
      - latest
      - listener_count
      - retained_count
      title: ChannelSummary
    ChildWorkflowExecutionEnded:
      type: object
      properties:
        event_id:
          type: integer
        type:
          enum:
          - ChildWorkflowExecutionCompleted
          - ChildWorkflowExecutionFailed
          - ChildWorkflowExecutionCanceled
          - ChildWorkflowExecutionTerminated
          - ChildWorkflowExecutionTimedOut
          type: string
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: ChildWorkflowExecutionStarted
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - initiated_event_id
      - workflow_id
      - run_id
      title: ChildWorkflowExecutionStarted
    CloseRecord:
      type: object
      properties:
        offset:
          type: integer
        kind:
          const: close
          type: string
        time:
          type: string
          format: date-time
        status:
          enum:
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          type: string
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        producer_id:
          anyOf:
          - type: string
          - type: 'null'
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
      type: object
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
          - enum:
            - completed
            - failed
            - canceled
            type: string
          - type: 'null'
          description: The default is `failed` with a failure, else `completed`.
      title: CloseRequest
      additionalProperties: false
    CloseStream:
      type: object
      properties:
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        status:
          anyOf:
          - enum:
            - completed
            - failed
            - canceled
            type: string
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
          const: CloseStream
          type: string
      required:
      - type
      title: CloseStream
      additionalProperties: false
    Command:
      title: Command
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
      discriminator:
        propertyName: type
        mapping:
          ScheduleActivityTask: '#/components/schemas/ScheduleActivityTask'
          RequestCancelActivityTask: '#/components/schemas/RequestCancelActivityTask'
          StartTimer: '#/components/schemas/StartTimer'
          CancelTimer: '#/components/schemas/CancelTimer'
          RecordMarker: '#/components/schemas/RecordMarker'
          StartChildWorkflowExecution: '#/components/schemas/StartChildWorkflowExecution'
          SignalExternalWorkflowExecution: '#/components/schemas/SignalExternalWorkflowExecution'
          RequestCancelExternalWorkflowExecution: '#/components/schemas/RequestCancelExternalWorkflowExecution'
          CompleteUpdate: '#/components/schemas/CompleteUpdate'
          RejectUpdate: '#/components/schemas/RejectUpdate'
          UpsertWorkflowSearchAttributes: '#/components/schemas/UpsertWorkflowSearchAttributes'
          CompleteWorkflowExecution: '#/components/schemas/CompleteWorkflowExecution'
          FailWorkflowExecution: '#/components/schemas/FailWorkflowExecution'
          CancelWorkflowExecution: '#/components/schemas/CancelWorkflowExecution'
          ContinueAsNewWorkflowExecution: '#/components/schemas/ContinueAsNewWorkflowExecution'
          CreateStream: '#/components/schemas/CreateStream'
          AppendStreamRecords: '#/components/schemas/AppendStreamRecords'
          CloseStream: '#/components/schemas/CloseStream'
          SubscribeStream: '#/components/schemas/SubscribeStream'
          ReadStream: '#/components/schemas/ReadStream'
          SubscribeNotificationChannel: '#/components/schemas/SubscribeNotificationChannel'
          UnsubscribeNotificationChannel: '#/components/schemas/UnsubscribeNotificationChannel'
    CompleteActivityTask:
      type: object
      properties:
        task_token:
          type: string
          maxLength: 65536
        result: {}
      required:
      - task_token
      title: CompleteActivityTask
      additionalProperties: false
    CompleteUpdate:
      type: object
      properties:
        type:
          const: CompleteUpdate
          type: string
        update_id:
          type: string
          minLength: 1
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - type
      - update_id
      title: CompleteUpdate
      description: The handler ran, and returned `result` or raised `failure`.
      additionalProperties: false
    CompleteWorkflowExecution:
      type: object
      properties:
        type:
          const: CompleteWorkflowExecution
          type: string
        result: {}
      required:
      - type
      title: CompleteWorkflowExecution
      additionalProperties: false
    CompleteWorkflowTask:
      type: object
      properties:
        task_token:
          type: string
          maxLength: 65536
        commands:
          type: array
          items:
            $ref: '#/components/schemas/Command'
      required:
      - task_token
      title: CompleteWorkflowTask
      additionalProperties: false
    ConsumerDescription:
      type: object
      properties:
        workflow_id:
          type: string
        run_id:
          type: string
        floor:
          type: integer
      required:
      - workflow_id
      - run_id
      - floor
      title: ConsumerDescription
    ContinueAsNewWorkflowExecution:
      type: object
      properties:
        type:
          const: ContinueAsNewWorkflowExecution
          type: string
        input: {}
        cursors:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/CarriedCursor'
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
          - type: object
            additionalProperties: true
          - type: 'null'
        search_attributes:
          anyOf:
          - type: object
            additionalProperties: true
          - type: 'null'
      required:
      - type
      title: ContinueAsNewWorkflowExecution
      description: A start field that is left out keeps its value.
      additionalProperties: false
    CreateStream:
      type: object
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
          const: CreateStream
          type: string
        lifecycle:
          anyOf:
          - $ref: '#/components/schemas/Lifecycle'
          - type: 'null'
      required:
      - type
      title: CreateStream
      description: With `stream_id`, creates that stream or adopts an open one of clients.
      additionalProperties: false
    CreateStreamRequest:
      type: object
      properties:
        lifecycle:
          $ref: '#/components/schemas/Lifecycle'
      title: CreateStreamRequest
      additionalProperties: false
    CreateStreamResponse:
      type: object
      properties:
        incarnation:
          type: string
        created:
          type: boolean
      required:
      - incarnation
      - created
      title: CreateStreamResponse
    DataRecord:
      type: object
      properties:
        offset:
          type: integer
        kind:
          const: data
          type: string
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
          - type: object
            additionalProperties: true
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
    Empty:
      type: object
      properties: {}
      title: Empty
      description: A success with nothing to say.
    Endpoint:
      type: object
      properties:
        url:
          type: string
          maxLength: 2048
          description: It must match one of the server's `--callback-allow` patterns.
        headers:
          type: object
          additionalProperties:
            type: string
          maxProperties: 32
          default: {}
        secret:
          anyOf:
          - type: string
            maxLength: 256
          - type: 'null'
          description: 'Signs each post as Standard Webhooks do: `whsec_` and a base64 key, or the key
            as text.'
      required:
      - url
      title: Endpoint
      description: Where notifications are posted.
      additionalProperties: false
    ExternalDelivered:
      type: object
      properties:
        event_id:
          type: integer
        type:
          enum:
          - ExternalWorkflowExecutionSignaled
          - ExternalWorkflowExecutionCancelRequested
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - initiated_event_id
      - workflow_id
      - run_id
      title: ExternalDelivered
    ExternalFailed:
      type: object
      properties:
        event_id:
          type: integer
        type:
          enum:
          - StartChildWorkflowExecutionFailed
          - SignalExternalWorkflowExecutionFailed
          - RequestCancelExternalWorkflowExecutionFailed
          type: string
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
      type: object
      properties:
        task_token:
          type: string
          maxLength: 65536
        failure:
          $ref: '#/components/schemas/Failure'
        details:
          description: If given, the heartbeat details for the next attempt.
      required:
      - task_token
      - failure
      title: FailActivityTask
      additionalProperties: false
    FailWorkflowExecution:
      type: object
      properties:
        type:
          const: FailWorkflowExecution
          type: string
        failure:
          $ref: '#/components/schemas/Failure'
      required:
      - type
      - failure
      title: FailWorkflowExecution
      additionalProperties: false
    FailWorkflowTask:
      type: object
      properties:
        task_token:
          type: string
          maxLength: 65536
        failure:
          $ref: '#/components/schemas/Failure'
        cause:
          enum:
          - worker_failure
          - nondeterminism
          - payload_too_large
          type: string
          default: worker_failure
      required:
      - task_token
      - failure
      title: FailWorkflowTask
      additionalProperties: false
    Failure:
      type: object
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
      required:
      - message
      title: Failure
      description: Why something failed.
    FeedEvent:
      type: object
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
      required:
      - source
      title: FeedEvent
      description: A record of one source, or the error that ended that source.
    FinishWritingRequest:
      type: object
      properties:
        producer_id:
          type: string
          minLength: 1
      required:
      - producer_id
      title: FinishWritingRequest
      additionalProperties: false
    FollowedNotification:
      type: object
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
          type: object
          additionalProperties: true
        linked_to:
          anyOf:
          - $ref: '#/components/schemas/LinkedTo'
          - type: 'null'
        gap:
          type: boolean
          description: Present, and true, on the first notification after a gap.
      required:
      - channel
      - counter
      - position
      - metadata
      - linked_to
      title: FollowedNotification
    HeartbeatResponse:
      type: object
      properties:
        cancel_requested:
          type: boolean
      required:
      - cancel_requested
      title: HeartbeatResponse
    HistoryEvent:
      title: HistoryEvent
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
      discriminator:
        propertyName: type
        mapping:
          WorkflowExecutionStarted: '#/components/schemas/WorkflowExecutionStarted'
          WorkflowTaskScheduled: '#/components/schemas/WorkflowTaskScheduled'
          WorkflowTaskStarted: '#/components/schemas/WorkflowTaskStarted'
          WorkflowTaskCompleted: '#/components/schemas/WorkflowTaskCompleted'
          WorkflowTaskFailed: '#/components/schemas/WorkflowTaskFailed'
          WorkflowTaskTimedOut: '#/components/schemas/WorkflowTaskTimedOut'
          ActivityTaskScheduled: '#/components/schemas/ActivityTaskScheduled'
          ActivityTaskCancelRequested: '#/components/schemas/ActivityTaskCancelRequested'
          ActivityTaskStarted: '#/components/schemas/ActivityTaskStarted'
          ActivityTaskCompleted: '#/components/schemas/ActivityTaskCompleted'
          ActivityTaskFailed: '#/components/schemas/ActivityTaskFailed'
          ActivityTaskTimedOut: '#/components/schemas/ActivityTaskTimedOut'
          ActivityTaskCanceled: '#/components/schemas/ActivityTaskCanceled'
          TimerStarted: '#/components/schemas/TimerStarted'
          TimerCanceled: '#/components/schemas/TimerCanceled'
          TimerFired: '#/components/schemas/TimerFired'
          MarkerRecorded: '#/components/schemas/MarkerRecorded'
          UpsertWorkflowSearchAttributes: '#/components/schemas/UpsertWorkflowSearchAttributesEvent'
          WorkflowExecutionSignaled: '#/components/schemas/WorkflowExecutionSignaled'
          WorkflowExecutionUpdateRequested: '#/components/schemas/WorkflowExecutionUpdateRequested'
          WorkflowExecutionUpdateCompleted: '#/components/schemas/WorkflowExecutionUpdateCompleted'
          WorkflowExecutionUpdateRejected: '#/components/schemas/WorkflowExecutionUpdateRejected'
          WorkflowExecutionCancelRequested: '#/components/schemas/WorkflowExecutionCancelRequested'
          StartChildWorkflowExecutionInitiated: '#/components/schemas/StartChildWorkflowExecutionInitiated'
          SignalExternalWorkflowExecutionInitiated: '#/components/schemas/SignalExternalWorkflowExecutionInitiated'
          RequestCancelExternalWorkflowExecutionInitiated: '#/components/schemas/RequestCancelExternalWorkflowExecutionInitiated'
          ChildWorkflowExecutionStarted: '#/components/schemas/ChildWorkflowExecutionStarted'
          ChildWorkflowExecutionCompleted: '#/components/schemas/ChildWorkflowExecutionEnded'
          ChildWorkflowExecutionFailed: '#/components/schemas/ChildWorkflowExecutionEnded'
          ChildWorkflowExecutionCanceled: '#/components/schemas/ChildWorkflowExecutionEnded'
          ChildWorkflowExecutionTerminated: '#/components/schemas/ChildWorkflowExecutionEnded'
          ChildWorkflowExecutionTimedOut: '#/components/schemas/ChildWorkflowExecutionEnded'
          ExternalWorkflowExecutionSignaled: '#/components/schemas/ExternalDelivered'
          ExternalWorkflowExecutionCancelRequested: '#/components/schemas/ExternalDelivered'
          StartChildWorkflowExecutionFailed: '#/components/schemas/ExternalFailed'
          SignalExternalWorkflowExecutionFailed: '#/components/schemas/ExternalFailed'
          RequestCancelExternalWorkflowExecutionFailed: '#/components/schemas/ExternalFailed'
          WorkflowExecutionCompleted: '#/components/schemas/WorkflowExecutionCompleted'
          WorkflowExecutionFailed: '#/components/schemas/WorkflowExecutionFailed'
          WorkflowExecutionCanceled: '#/components/schemas/WorkflowExecutionCanceled'
          WorkflowExecutionTerminated: '#/components/schemas/WorkflowExecutionTerminated'
          WorkflowExecutionTimedOut: '#/components/schemas/WorkflowExecutionTimedOut'
          WorkflowExecutionContinuedAsNew: '#/components/schemas/WorkflowExecutionContinuedAsNew'
          WorkflowStreamCreated: '#/components/schemas/WorkflowStreamCreated'
          WorkflowStreamRecordsAppended: '#/components/schemas/WorkflowStreamRecordsAppended'
          WorkflowStreamClosed: '#/components/schemas/WorkflowStreamClosed'
          WorkflowStreamSubscribed: '#/components/schemas/WorkflowStreamSubscribed'
          WorkflowStreamReadStarted: '#/components/schemas/WorkflowStreamReadStarted'
          WorkflowStreamReadCompleted: '#/components/schemas/WorkflowStreamReadCompleted'
          WorkflowStreamCommandFailed: '#/components/schemas/WorkflowStreamCommandFailed'
          NotificationChannelSubscribed: '#/components/schemas/NotificationChannelSubscribed'
          NotificationChannelUnsubscribed: '#/components/schemas/NotificationChannelUnsubscribed'
    HistoryResponse:
      type: object
      properties:
        run_id:
          type: string
        events:
          type: array
          items:
            $ref: '#/components/schemas/HistoryEvent'
        stream_slices:
          type: array
          items:
            $ref: '#/components/schemas/StreamSlice'
        next_event_id:
          type: integer
          description: Where the next page starts.
        done:
          type: boolean
          description: The run is closed, and this page holds its last event.
      required:
      - run_id
      - events
      - stream_slices
      - next_event_id
      - done
      title: HistoryResponse
    ItemProblem:
      type: object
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
          type: object
          additionalProperties: true
        status:
          type: integer
          description: The HTTP status that a call of its own would have had.
      required:
      - code
      - reason
      - message
      - details
      - status
      title: ItemProblem
      description: Why one item of a call that carries many was refused.
    Lifecycle:
      type: object
      properties:
        retention:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
          description: How long the stream stays after its close. Unset, it is the namespace's.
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
          enum:
          - drop_oldest
          - refuse
          type: string
          default: drop_oldest
      title: Lifecycle
    LinkedTo:
      type: object
      properties:
        workflow_id:
          type: string
        run_id:
          type: string
      required:
      - workflow_id
      - run_id
      title: LinkedTo
    ListChannelsResponse:
      type: object
      properties:
        channels:
          type: array
          items:
            $ref: '#/components/schemas/ChannelSummary'
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - channels
      - next_page_token
      title: ListChannelsResponse
    LocalActivity:
      type: object
      properties:
        id:
          type: string
          minLength: 1
        attempt:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1
      required:
      - id
      title: LocalActivity
      additionalProperties: false
    MarkerRecorded:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: MarkerRecorded
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - marker_name
      - details
      title: MarkerRecorded
    NamespaceChange:
      type: object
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
          examples:
          - 1.5s
          description: 'How long closed runs and streams are kept: 7 days by default.'
        settings:
          type: object
          additionalProperties: true
          description: Values by dotted name, such as `stream.enabled`.
        active_cluster:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The cluster that serves this namespace. By default, the one that is called.
      title: NamespaceChange
      description: What is left out stays as it is, and `null` restores a default.
      additionalProperties: false
      examples:
      - settings:
          stream.enabled: true
    NamespaceDescription:
      type: object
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
          type: object
          additionalProperties: true
          description: Every setting as it now applies, defaults included.
      required:
      - name
      - retention
      - active_cluster
      - settings
      title: NamespaceDescription
    NamespacePage:
      type: object
      properties:
        namespaces:
          type: array
          items:
            $ref: '#/components/schemas/NamespaceDescription'
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - namespaces
      - next_page_token
      title: NamespacePage
    NewNamespace:
      type: object
      properties:
        name:
          type: string
          minLength: 1
        retention:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
          description: 'How long closed runs and streams are kept: 7 days by default.'
        settings:
          type: object
          additionalProperties: true
          description: Values by dotted name, such as `stream.enabled`.
        active_cluster:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The cluster that serves this namespace. By default, the one that is called.
      required:
      - name
      title: NewNamespace
      description: A namespace to create.
      additionalProperties: false
      examples:
      - name: orders
        retention: 3d
        settings:
          stream.enabled: true
    NewRecord:
      type: object
      properties:
        body: {}
        topic:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        metadata:
          anyOf:
          - type: object
            additionalProperties: true
          - type: 'null'
      required:
      - body
      title: NewRecord
      additionalProperties: false
    Notification:
      type: object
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
          type: object
          additionalProperties: true
        linked_to:
          anyOf:
          - $ref: '#/components/schemas/LinkedTo'
          - type: 'null'
      required:
      - channel
      - counter
      - position
      - metadata
      - linked_to
      title: Notification
      description: A hint that something has moved on. Only `counter` is ever compared.
    NotificationChannelSubscribed:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: NotificationChannelSubscribed
          type: string
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        channel:
          type: string
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - channel
      title: NotificationChannelSubscribed
    NotificationChannelUnsubscribed:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: NotificationChannelUnsubscribed
          type: string
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        channel:
          type: string
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - channel
      title: NotificationChannelUnsubscribed
    NotifyRequest:
      type: object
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
          - type: object
            additionalProperties: true
          - type: 'null'
      title: NotifyRequest
      additionalProperties: false
      examples:
      - position: page-7
    NotifyResponse:
      type: object
      properties:
        listener_count:
          type: integer
          description: The workflows and callbacks that listen.
        advanced:
          type: boolean
          description: The counter was above the channel's latest.
        latest_counter:
          type: integer
      required:
      - listener_count
      - advanced
      - latest_counter
      title: NotifyResponse
    OpenStream:
      type: object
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
      required:
      - stream_name
      - stream_id
      - incarnation
      title: OpenStream
    Owner:
      type: object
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
      title: Owner
      description: A workflow's run chain, or a standalone activity.
    Parent:
      type: object
      properties:
        workflow_id:
          type: string
        run_id:
          type: string
        initiated_event_id:
          type: integer
      required:
      - workflow_id
      - run_id
      - initiated_event_id
      title: Parent
    PendingActivity:
      type: object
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
        state:
          enum:
          - backing_off
          - scheduled
          - started
          type: string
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
      required:
      - start_to_close_timeout
      - schedule_to_close_timeout
      - schedule_to_start_timeout
      - heartbeat_timeout
      - state
      - attempt
      - next_attempt_time
      - started_time
      - last_failure
      - activity_id
      - activity_type
      - task_queue
      - scheduled_event_id
      - scheduled_time
      - identity
      - heartbeat_time
      - heartbeat_details
      - cancel_requested
      title: PendingActivity
    PendingChild:
      type: object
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
          enum:
          - terminate
          - request_cancel
          - abandon
          type: string
      required:
      - workflow_id
      - workflow_type
      - run_id
      - initiated_event_id
      - parent_close_policy
      title: PendingChild
    PendingTask:
      type: object
      properties:
        state:
          enum:
          - backing_off
          - scheduled
          - started
          type: string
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
      required:
      - state
      - attempt
      - next_attempt_time
      - started_time
      - last_failure
      title: PendingTask
    PendingTimer:
      type: object
      properties:
        timer_id:
          type: string
        started_event_id:
          type: integer
        fire_time:
          type: string
          format: date-time
      required:
      - timer_id
      - started_event_id
      - fire_time
      title: PendingTimer
    PollChannelResponse:
      type: object
      properties:
        notifications:
          type: array
          items:
            $ref: '#/components/schemas/Notification'
        incarnation:
          anyOf:
          - type: string
          - type: 'null'
        gap:
          type: boolean
          description: Some notifications above `after_counter` are no longer kept, or the read started
            over.
      required:
      - notifications
      - incarnation
      - gap
      title: PollChannelResponse
    PollRequest:
      type: object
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
          examples:
          - 1.5s
          default: 0s
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Repeating it returns the tasks that this poll was given and that are still running.
        first_try:
          type: boolean
          default: false
          description: Promises that `request_id` has not been sent before, which saves looking for its
            tasks.
      title: PollRequest
      additionalProperties: false
    Problem:
      type: object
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
          type: object
          additionalProperties: true
      required:
      - code
      - reason
      - message
      - details
      title: Problem
      description: The body of every error, and the data of an SSE `problem` event.
    ProducerDescription:
      type: object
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
      type: object
      properties:
        name:
          type: string
        input: {}
      required:
      - name
      - input
      title: Query
    QueryRequest:
      type: object
      properties:
        input: {}
        wait:
          anyOf:
          - type: string
          - type: number
          examples:
          - 1.5s
          default: 10s
      title: QueryRequest
      additionalProperties: false
    QueryResponse:
      type: object
      properties:
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      title: QueryResponse
      required:
      - result
      - failure
    ReadResponse:
      type: object
      properties:
        records:
          type: array
          items:
            $ref: '#/components/schemas/StreamRecord'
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
      type: object
      properties:
        topic:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        topic_prefix:
          type: array
          items:
            type: string
            minLength: 1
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
          - enum:
            - earliest
            - tail
            type: string
          - type: 'null'
        max_records:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          default: 1000
        wake_only:
          type: boolean
          default: false
          description: Deliver no records. Park until there is a match, the stream closes or `wait` runs
            out.
        wait:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
          description: The default is for ever.
        create_wait:
          anyOf:
          - type: string
          - type: number
          examples:
          - 1.5s
          default: 0s
          description: How long a `wake_only` read waits for a stream that does not exist yet.
        type:
          const: ReadStream
          type: string
      required:
      - type
      title: ReadStream
      additionalProperties: false
    ReadToken:
      type: object
      properties:
        token:
          type: string
          description: Send it as `?access_token=` or as a bearer token.
        expire_time:
          type: string
          format: date-time
      required:
      - token
      - expire_time
      title: ReadToken
    ReadTokenRequest:
      type: object
      properties:
        sources:
          type: array
          items:
            type: string
            maxLength: 65536
          minItems: 1
          maxItems: 100
          description: The streams' paths below the namespace, with ids percent-encoded. They need not
            exist yet.
        ttl:
          anyOf:
          - type: string
          - type: number
          examples:
          - 1.5s
          default: 900s
          description: How long the token lasts. It never outlives the caller's own.
      required:
      - sources
      title: ReadTokenRequest
      additionalProperties: false
      examples:
      - sources:
        - workflows/chat-1/streams/output
    RecentPoller:
      type: object
      properties:
        kind:
          enum:
          - workflow
          - activity
          type: string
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
      required:
      - kind
      - identity
      - last_poll_time
      - active
      title: RecentPoller
    RecordMarker:
      type: object
      properties:
        type:
          const: RecordMarker
          type: string
        marker_name:
          type: string
          minLength: 1
        details: {}
      required:
      - type
      - marker_name
      title: RecordMarker
      additionalProperties: false
    RegisterConsumerRequest:
      type: object
      properties:
        from_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
        start:
          anyOf:
          - enum:
            - earliest
            - tail
            type: string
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
      required:
      - consumer_workflow_id
      title: RegisterConsumerRequest
      additionalProperties: false
    RegisterConsumerResponse:
      type: object
      properties:
        start_offset:
          type: integer
        known_head:
          type: integer
        stream_absent:
          type: boolean
      required:
      - start_offset
      - known_head
      - stream_absent
      title: RegisterConsumerResponse
    RegisterRequest:
      type: object
      properties:
        callback:
          $ref: '#/components/schemas/Endpoint'
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The listener's id. The default is a random one.
      required:
      - callback
      title: RegisterRequest
      additionalProperties: false
      examples:
      - callback:
          url: https://hooks.example.com/orders
    RegisterResponse:
      type: object
      properties:
        listener_id:
          type: string
      required:
      - listener_id
      title: RegisterResponse
    RejectUpdate:
      type: object
      properties:
        type:
          const: RejectUpdate
          type: string
        update_id:
          type: string
          minLength: 1
        failure:
          $ref: '#/components/schemas/Failure'
      required:
      - type
      - update_id
      - failure
      title: RejectUpdate
      additionalProperties: false
    Replies:
      type: object
      properties:
        workflow_tasks:
          type: array
          items:
            $ref: '#/components/schemas/CompleteWorkflowTask'
          maxItems: 200
        activity_tasks:
          type: array
          items:
            $ref: '#/components/schemas/CompleteActivityTask'
          maxItems: 200
      title: Replies
      description: Each entry is handled as its own call would be, and succeeds or fails by itself.
      additionalProperties: false
    RepliesResponse:
      type: object
      properties:
        errors:
          type: array
          items:
            $ref: '#/components/schemas/ReplyError'
          description: The completions that are not listed here were stored.
      required:
      - errors
      title: RepliesResponse
    ReplyError:
      type: object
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
          type: object
          additionalProperties: true
        status:
          type: integer
          description: The HTTP status that a call of its own would have had.
        task_token:
          type: string
      required:
      - code
      - reason
      - message
      - details
      - status
      - task_token
      title: ReplyError
    RequestCancelActivityTask:
      type: object
      properties:
        type:
          const: RequestCancelActivityTask
          type: string
        activity_id:
          type: string
          minLength: 1
      required:
      - type
      - activity_id
      title: RequestCancelActivityTask
      additionalProperties: false
    RequestCancelExternalWorkflowExecution:
      type: object
      properties:
        type:
          const: RequestCancelExternalWorkflowExecution
          type: string
        workflow_id:
          type: string
          minLength: 1
        run_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      required:
      - type
      - workflow_id
      title: RequestCancelExternalWorkflowExecution
      additionalProperties: false
    RequestCancelExternalWorkflowExecutionInitiated:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: RequestCancelExternalWorkflowExecutionInitiated
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - workflow_id
      - run_id
      title: RequestCancelExternalWorkflowExecutionInitiated
    ResetRequest:
      type: object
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
      required:
      - workflow_task_finish_event_id
      title: ResetRequest
      additionalProperties: false
    Result:
      type: object
      properties:
        status:
          enum:
          - running
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          - continued_as_new
          type: string
        run_id:
          type: string
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - status
      - run_id
      - result
      - failure
      title: Result
      description: The outcome of the whole chain. While it goes on, `status` is `running`.
    RetryPolicy:
      type: object
      properties:
        initial_interval:
          anyOf:
          - type: string
          - type: number
          examples:
          - 1.5s
          default: 1s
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
          examples:
          - 1.5s
          description: The default is 100 times `initial_interval`.
        maximum_attempts:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          default: 0
          description: Zero means no limit.
        non_retryable_error_types:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
      title: RetryPolicy
    RunChannel:
      type: object
      properties:
        channel:
          type: string
        kind:
          enum:
          - independent
          - linked
          type: string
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
      required:
      - channel
      - kind
      - pending_counter
      - latest_counter
      title: RunChannel
      description: A channel that a run listens to.
    RunResponse:
      type: object
      properties:
        run_id:
          type: string
      required:
      - run_id
      title: RunResponse
    ScheduleActivityTask:
      type: object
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
        activity_type:
          type: string
          minLength: 1
        input: {}
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        type:
          const: ScheduleActivityTask
          type: string
        activity_id:
          type: string
          minLength: 1
        task_queue:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The default is the workflow's.
      required:
      - activity_type
      - type
      - activity_id
      title: ScheduleActivityTask
      additionalProperties: false
    SignalExternalWorkflowExecution:
      type: object
      properties:
        type:
          const: SignalExternalWorkflowExecution
          type: string
        workflow_id:
          type: string
          minLength: 1
        run_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        signal_name:
          type: string
          minLength: 1
        input: {}
      required:
      - type
      - workflow_id
      - signal_name
      title: SignalExternalWorkflowExecution
      additionalProperties: false
    SignalExternalWorkflowExecutionInitiated:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: SignalExternalWorkflowExecutionInitiated
          type: string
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
        signal_name:
          type: string
        input: {}
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - workflow_id
      - run_id
      - signal_name
      - input
      title: SignalExternalWorkflowExecutionInitiated
    SignalRequest:
      type: object
      properties:
        input: {}
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      title: SignalRequest
      additionalProperties: false
    SignalWithStartRequest:
      type: object
      properties:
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
          examples:
          - 1.5s
          default: 10s
        execution_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
          description: Covers the whole chain.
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
          type: object
          additionalProperties: true
        input: {}
        memo:
          type: object
          additionalProperties: true
        start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        id_reuse_policy:
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
          type: string
          default: allow_duplicate
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        id_conflict_policy:
          enum:
          - use_existing
          - terminate_existing
          type: string
          default: use_existing
        wait:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
          description: Wait this long for the outcome, and give it with the answer.
        signal_input: {}
      required:
      - workflow_type
      - task_queue
      title: SignalWithStartRequest
      additionalProperties: false
    SourcedAppend:
      type: object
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
          type: array
          items:
            $ref: '#/components/schemas/NewRecord'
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
      required:
      - source
      title: SourcedAppend
      additionalProperties: false
    StartActivityRequest:
      type: object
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
        activity_type:
          type: string
          minLength: 1
        input: {}
        retry_policy:
          anyOf:
          - $ref: '#/components/schemas/RetryPolicy'
          - type: 'null'
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        id_conflict_policy:
          enum:
          - fail
          - use_existing
          - terminate_existing
          type: string
          default: fail
        wait:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
          description: Wait this long for the outcome, and give it with the answer.
        task_queue:
          type: string
          minLength: 1
        id_reuse_policy:
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
          type: string
          default: allow_duplicate
        search_attributes:
          type: object
          additionalProperties: true
      required:
      - activity_type
      - task_queue
      title: StartActivityRequest
      additionalProperties: false
    StartChildWorkflowExecution:
      type: object
      properties:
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
          examples:
          - 1.5s
          default: 10s
        execution_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
          description: Covers the whole chain.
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
          type: object
          additionalProperties: true
        input: {}
        memo:
          type: object
          additionalProperties: true
        start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        id_reuse_policy:
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
          type: string
          default: allow_duplicate
        type:
          const: StartChildWorkflowExecution
          type: string
        workflow_id:
          type: string
          minLength: 1
        parent_close_policy:
          enum:
          - terminate
          - request_cancel
          - abandon
          type: string
          default: terminate
      required:
      - workflow_type
      - type
      - workflow_id
      title: StartChildWorkflowExecution
      additionalProperties: false
    StartChildWorkflowExecutionInitiated:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: StartChildWorkflowExecutionInitiated
          type: string
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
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
          examples:
          - 1.5s
          description: Covers the whole chain.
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
          type: object
          additionalProperties: true
        input: {}
        memo:
          type: object
          additionalProperties: true
        start_delay:
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - 1.5s
        id_reuse_policy:
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
          type: string
        workflow_id:
          type: string
        parent_close_policy:
          enum:
          - terminate
          - request_cancel
          - abandon
          type: string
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
      type: object
      properties:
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
          examples:
          - 1.5s
          default: 10s
        execution_timeout:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
          description: Covers the whole chain.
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
          type: object
          additionalProperties: true
        input: {}
        memo:
          type: object
          additionalProperties: true
        start_delay:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
        id_reuse_policy:
          enum:
          - allow_duplicate
          - allow_duplicate_failed_only
          - reject_duplicate
          type: string
          default: allow_duplicate
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
        id_conflict_policy:
          enum:
          - fail
          - use_existing
          - terminate_existing
          type: string
          default: fail
        wait:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          examples:
          - 1.5s
          description: Wait this long for the outcome, and give it with the answer.
      required:
      - workflow_type
      - task_queue
      title: StartRequest
      additionalProperties: false
    StartResponse:
      type: object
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
          - enum:
            - running
            - completed
            - failed
            - canceled
            - terminated
            - timed_out
            - continued_as_new
            type: string
          - type: 'null'
          description: With `wait`, this and what follows are as the result call gives them.
        result: {}
        failure:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - run_id
      - first_run_id
      - started
      - status
      - result
      - failure
      title: StartResponse
    StartTimer:
      type: object
      properties:
        type:
          const: StartTimer
          type: string
        timer_id:
          type: string
          minLength: 1
        duration:
          anyOf:
          - type: string
          - type: number
          examples:
          - 1.5s
      required:
      - type
      - timer_id
      - duration
      title: StartTimer
      additionalProperties: false
    StopRequest:
      type: object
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
      title: StopRequest
      additionalProperties: false
    StreamCursor:
      type: object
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
      required:
      - stream_name
      - stream_id
      - owner
      - incarnation
      - from_offset
      title: StreamCursor
    StreamDescription:
      type: object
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
          enum:
          - open
          - closed
          - expired
          type: string
        base_offset:
          type: integer
        head_offset:
          type: integer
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
          type: array
          items:
            $ref: '#/components/schemas/ProducerDescription'
        consumers:
          type: array
          items:
            $ref: '#/components/schemas/ConsumerDescription'
      required:
      - stream_id
      - stream_name
      - incarnation
      - owner
      - status
      - base_offset
      - head_offset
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
      type: object
      properties:
        streams:
          type: array
          items:
            $ref: '#/components/schemas/StreamSummary'
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - streams
      - next_page_token
      title: StreamList
    StreamOwner:
      type: object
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
      required:
      - workflow_id
      - activity_id
      - first_run_id
      title: StreamOwner
    StreamRange:
      type: object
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
      oneOf:
      - $ref: '#/components/schemas/DataRecord'
      - $ref: '#/components/schemas/SupersededRecord'
      - $ref: '#/components/schemas/CloseRecord'
      discriminator:
        propertyName: kind
        mapping:
          data: '#/components/schemas/DataRecord'
          superseded: '#/components/schemas/SupersededRecord'
          close: '#/components/schemas/CloseRecord'
    StreamSlice:
      type: object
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
          type: array
          items:
            $ref: '#/components/schemas/StreamRecord'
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
      type: object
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
          enum:
          - open
          - closed
          - expired
          type: string
        base_offset:
          type: integer
        head_offset:
          type: integer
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
      required:
      - stream_id
      - stream_name
      - incarnation
      - owner
      - status
      - base_offset
      - head_offset
      - stored_bytes
      - closed
      - create_time
      - close_time
      - expire_time
      - lifecycle
      title: StreamSummary
    SubscribeNotificationChannel:
      type: object
      properties:
        type:
          const: SubscribeNotificationChannel
          type: string
        channel:
          type: string
          minLength: 1
      required:
      - type
      - channel
      title: SubscribeNotificationChannel
      additionalProperties: false
    SubscribeRequest:
      type: object
      properties:
        from_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
        start:
          anyOf:
          - enum:
            - earliest
            - tail
            type: string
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
      title: SubscribeRequest
      additionalProperties: false
    SubscribeResponse:
      type: object
      properties:
        start_offset:
          type: integer
      required:
      - start_offset
      title: SubscribeResponse
    SubscribeStream:
      type: object
      properties:
        from_offset:
          anyOf:
          - type: integer
            maximum: 9007199254740991
            minimum: 0
          - type: 'null'
        start:
          anyOf:
          - enum:
            - earliest
            - tail
            type: string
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
          const: SubscribeStream
          type: string
        stream_name_or_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: The chain's stream of that name, else the standalone one, else a new owned one.
      required:
      - type
      title: SubscribeStream
      additionalProperties: false
    Subscription:
      type: object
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
      type: object
      properties:
        offset:
          type: integer
        kind:
          const: superseded
          type: string
        time:
          type: string
          format: date-time
        cause:
          enum:
          - activity_retry
          - task_failed
          - run_retry
          - reset
          type: string
        withdrawn:
          type: array
          items:
            $ref: '#/components/schemas/Withdrawn'
        withdraw_run:
          anyOf:
          - type: string
          - type: 'null'
          description: The run that was retried, for `run_retry`.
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
      type: object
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
          type: array
          items:
            $ref: '#/components/schemas/Backlog'
          description: One for each kind of task that is waiting.
        pollers:
          type: array
          items:
            $ref: '#/components/schemas/RecentPoller'
          description: Those of the last five minutes on any node, the latest first.
      required:
      - task_queue
      - backlog_count
      - backlog_age
      - backlogs
      - pollers
      title: TaskQueueDescription
    TaskQueueList:
      type: object
      properties:
        task_queues:
          type: array
          items:
            $ref: '#/components/schemas/TaskQueueDescription'
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - task_queues
      - next_page_token
      title: TaskQueueList
    TaskReply:
      type: object
      properties:
        task_token:
          type: string
          maxLength: 65536
      required:
      - task_token
      title: TaskReply
      additionalProperties: false
    TimerCanceled:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: TimerCanceled
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - timer_id
      - started_event_id
      title: TimerCanceled
    TimerFired:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: TimerFired
          type: string
        event_time:
          type: string
          format: date-time
        timer_id:
          type: string
        started_event_id:
          type: integer
      required:
      - event_id
      - type
      - event_time
      - timer_id
      - started_event_id
      title: TimerFired
    TimerStarted:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: TimerStarted
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - timer_id
      - duration
      title: TimerStarted
    TruncateRequest:
      type: object
      properties:
        new_base_offset:
          type: integer
          maximum: 9007199254740991
          minimum: 0
      required:
      - new_base_offset
      title: TruncateRequest
      additionalProperties: false
    TruncateResponse:
      type: object
      properties:
        base_offset:
          type: integer
      required:
      - base_offset
      title: TruncateResponse
    UnsubscribeNotificationChannel:
      type: object
      properties:
        type:
          const: UnsubscribeNotificationChannel
          type: string
        channel:
          type: string
          minLength: 1
      required:
      - type
      - channel
      title: UnsubscribeNotificationChannel
      additionalProperties: false
    UpdateRequest:
      type: object
      properties:
        input: {}
        wait:
          anyOf:
          - type: string
          - type: number
          examples:
          - 1.5s
          default: 10s
        update_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
      title: UpdateRequest
      additionalProperties: false
    UpdateResponse:
      type: object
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
          enum:
          - requested
          - completed
          - rejected
          type: string
      required:
      - result
      - failure
      - update_id
      - run_id
      - stage
      title: UpdateResponse
    UpsertWorkflowSearchAttributes:
      type: object
      properties:
        type:
          const: UpsertWorkflowSearchAttributes
          type: string
        search_attributes:
          type: object
          additionalProperties: true
          description: A null removes its attribute.
      required:
      - type
      - search_attributes
      title: UpsertWorkflowSearchAttributes
      additionalProperties: false
    UpsertWorkflowSearchAttributesEvent:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: UpsertWorkflowSearchAttributes
          type: string
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        search_attributes:
          type: object
          additionalProperties: true
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - search_attributes
      title: UpsertWorkflowSearchAttributesEvent
    Withdrawn:
      type: object
      properties:
        writer:
          type: integer
        from_offset:
          type: integer
      required:
      - writer
      - from_offset
      title: Withdrawn
    WorkflowCount:
      type: object
      properties:
        count:
          type: integer
      required:
      - count
      title: WorkflowCount
    WorkflowDescription:
      type: object
      properties:
        run_id:
          type: string
        status:
          enum:
          - running
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          - continued_as_new
          type: string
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
          type: object
          additionalProperties: true
        workflow_id:
          type: string
        workflow_type:
          type: string
        first_run_id:
          type: string
        memo:
          type: object
          additionalProperties: true
        parent:
          anyOf:
          - $ref: '#/components/schemas/Parent'
          - type: 'null'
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
        pending_workflow_task:
          anyOf:
          - $ref: '#/components/schemas/PendingTask'
          - type: 'null'
        pending_activities:
          type: array
          items:
            $ref: '#/components/schemas/PendingActivity'
        pending_timers:
          type: array
          items:
            $ref: '#/components/schemas/PendingTimer'
        pending_children:
          type: array
          items:
            $ref: '#/components/schemas/PendingChild'
        pending_updates:
          type: array
          items:
            type: string
        parked_reads:
          type: array
          items:
            type: integer
          description: The ids of their WorkflowStreamReadStarted events.
        streams:
          type: array
          items:
            $ref: '#/components/schemas/OpenStream'
          description: The open streams that the chain owns.
        cursors:
          type: array
          items:
            $ref: '#/components/schemas/Subscription'
        channels:
          type: array
          items:
            $ref: '#/components/schemas/RunChannel'
          description: The channels that it subscribes to, and then its linked ones.
      required:
      - run_id
      - status
      - task_queue
      - start_time
      - close_time
      - search_attributes
      - workflow_id
      - workflow_type
      - first_run_id
      - memo
      - parent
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionCancelRequested
          type: string
        event_time:
          type: string
          format: date-time
        reason:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - event_id
      - type
      - event_time
      - reason
      title: WorkflowExecutionCancelRequested
    WorkflowExecutionCanceled:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionCanceled
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - details
      title: WorkflowExecutionCanceled
    WorkflowExecutionCompleted:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionCompleted
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - result
      title: WorkflowExecutionCompleted
    WorkflowExecutionContinuedAsNew:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionContinuedAsNew
          type: string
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
        workflow_type:
          type: string
        task_queue:
          type: string
        input: {}
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - workflow_type
      - task_queue
      - input
      title: WorkflowExecutionContinuedAsNew
    WorkflowExecutionFailed:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionFailed
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - failure
      title: WorkflowExecutionFailed
    WorkflowExecutionSignaled:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionSignaled
          type: string
        event_time:
          type: string
          format: date-time
        input: {}
        message_number:
          type: integer
          description: Counts the chain's signals and updates. A message keeps it when it moves to another
            run.
        signal_name:
          type: string
      required:
      - event_id
      - type
      - event_time
      - input
      - message_number
      - signal_name
      title: WorkflowExecutionSignaled
    WorkflowExecutionStarted:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionStarted
          type: string
        event_time:
          type: string
          format: date-time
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
          examples:
          - 1.5s
          description: Covers the whole chain.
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
          type: object
          additionalProperties: true
        workflow_id:
          type: string
        original_run_id:
          type: string
          description: The run that wrote this event. A reset's copy keeps it, so it can seed randomness.
        first_run_id:
          type: string
        input: {}
        memo:
          type: object
          additionalProperties: true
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
        initiator:
          anyOf:
          - enum:
            - continue_as_new
            - retry
            - cron
            type: string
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
          type: array
          items:
            $ref: '#/components/schemas/StreamCursor'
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
      - workflow_id
      - original_run_id
      - first_run_id
      - input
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionTerminated
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - reason
      title: WorkflowExecutionTerminated
    WorkflowExecutionTimedOut:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionTimedOut
          type: string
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
          enum:
          - run
          - execution
          type: string
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - new_run_id
      - timeout_type
      title: WorkflowExecutionTimedOut
    WorkflowExecutionUpdateCompleted:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionUpdateCompleted
          type: string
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionUpdateRejected
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - workflow_task_completed_event_id
      - update_id
      - failure
      title: WorkflowExecutionUpdateRejected
    WorkflowExecutionUpdateRequested:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowExecutionUpdateRequested
          type: string
        event_time:
          type: string
          format: date-time
        input: {}
        message_number:
          type: integer
          description: Counts the chain's signals and updates. A message keeps it when it moves to another
            run.
        update_id:
          type: string
        update_name:
          type: string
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
      type: object
      properties:
        executions:
          type: array
          items:
            $ref: '#/components/schemas/WorkflowSummary'
        next_page_token:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - executions
      - next_page_token
      title: WorkflowList
    WorkflowListener:
      type: object
      properties:
        kind:
          const: workflow
          type: string
        workflow_id:
          type: string
        run_id:
          type: string
      required:
      - kind
      - workflow_id
      - run_id
      title: WorkflowListener
    WorkflowPollRequest:
      type: object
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
          examples:
          - 1.5s
          default: 0s
        request_id:
          anyOf:
          - type: string
            minLength: 1
          - type: 'null'
          description: Repeating it returns the tasks that this poll was given and that are still running.
        first_try:
          type: boolean
          default: false
          description: Promises that `request_id` has not been sent before, which saves looking for its
            tasks.
        history:
          enum:
          - full
          - new
          type: string
          default: full
          description: With `new`, a task carries only the events after `previous_started_event_id`.
      title: WorkflowPollRequest
      additionalProperties: false
    WorkflowStreamClosed:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowStreamClosed
          type: string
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
          enum:
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          type: string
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowStreamCommandFailed
          type: string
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowStreamCreated
          type: string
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowStreamReadCompleted
          type: string
        event_time:
          type: string
          format: date-time
        topic:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        topic_prefix:
          type: array
          items:
            type: string
            minLength: 1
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowStreamReadStarted
          type: string
        event_time:
          type: string
          format: date-time
        workflow_task_completed_event_id:
          anyOf:
          - type: integer
          - type: 'null'
        topic:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        topic_prefix:
          type: array
          items:
            type: string
            minLength: 1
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
          - enum:
            - earliest
            - tail
            type: string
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
          examples:
          - 1.5s
          description: The default is for ever.
        create_wait:
          examples:
          - 1.5s
          description: How long a `wake_only` read waits for a stream that does not exist yet.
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
      title: WorkflowStreamReadStarted
    WorkflowStreamRecordsAppended:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowStreamRecordsAppended
          type: string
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowStreamSubscribed
          type: string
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
      type: object
      properties:
        run_id:
          type: string
        status:
          enum:
          - running
          - completed
          - failed
          - canceled
          - terminated
          - timed_out
          - continued_as_new
          type: string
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
          type: object
          additionalProperties: true
        workflow_id:
          type: string
        workflow_type:
          type: string
        first_run_id:
          type: string
        memo:
          type: object
          additionalProperties: true
        parent:
          anyOf:
          - $ref: '#/components/schemas/Parent'
          - type: 'null'
      required:
      - run_id
      - status
      - task_queue
      - start_time
      - close_time
      - search_attributes
      - workflow_id
      - workflow_type
      - first_run_id
      - memo
      - parent
      title: WorkflowSummary
    WorkflowTask:
      type: object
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
        started_event_id:
          type: integer
        continue_as_new_suggested:
          type: boolean
        query:
          anyOf:
          - $ref: '#/components/schemas/Query'
          - type: 'null'
        events:
          type: array
          items:
            $ref: '#/components/schemas/HistoryEvent'
        next_event_id:
          anyOf:
          - type: integer
          - type: 'null'
          description: 'Set if the events stop short: page the rest in from the history call.'
        stream_slices:
          type: array
          items:
            $ref: '#/components/schemas/StreamSlice'
      required:
      - task_token
      - workflow_id
      - run_id
      - workflow_type
      - attempt
      - task_timeout
      - previous_started_event_id
      - started_event_id
      - continue_as_new_suggested
      - query
      - events
      - next_event_id
      - stream_slices
      title: WorkflowTask
      description: With `query` set, replay the completed tasks up to `started_event_id` and answer it.
    WorkflowTaskCompleted:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowTaskCompleted
          type: string
        event_time:
          type: string
          format: date-time
        scheduled_event_id:
          type: integer
        started_event_id:
          type: integer
        consumed_stream_ranges:
          type: array
          items:
            $ref: '#/components/schemas/StreamRange'
      required:
      - event_id
      - type
      - event_time
      - scheduled_event_id
      - started_event_id
      - consumed_stream_ranges
      title: WorkflowTaskCompleted
    WorkflowTaskFailed:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowTaskFailed
          type: string
        event_time:
          type: string
          format: date-time
        scheduled_event_id:
          type: integer
        started_event_id:
          type: integer
        cause:
          enum:
          - worker_failure
          - nondeterminism
          - bad_command
          - payload_too_large
          - unhandled_command
          - undelivered
          - reset
          type: string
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
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowTaskScheduled
          type: string
        event_time:
          type: string
          format: date-time
        task_queue:
          type: string
        attempt:
          type: integer
        notifications:
          type: array
          items:
            $ref: '#/components/schemas/Notification'
      required:
      - event_id
      - type
      - event_time
      - task_queue
      - attempt
      - notifications
      title: WorkflowTaskScheduled
    WorkflowTaskStarted:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowTaskStarted
          type: string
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
      required:
      - event_id
      - type
      - event_time
      - scheduled_event_id
      - identity
      - continue_as_new_suggested
      title: WorkflowTaskStarted
    WorkflowTaskTimedOut:
      type: object
      properties:
        event_id:
          type: integer
        type:
          const: WorkflowTaskTimedOut
          type: string
        event_time:
          type: string
          format: date-time
        scheduled_event_id:
          type: integer
        started_event_id:
          type: integer
      required:
      - event_id
      - type
      - event_time
      - scheduled_event_id
      - started_event_id
      title: WorkflowTaskTimedOut
    WorkflowTasks:
      type: object
      properties:
        tasks:
          type: array
          items:
            $ref: '#/components/schemas/WorkflowTask'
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
