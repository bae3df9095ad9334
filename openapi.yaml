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
- name: Streams
- name: Namespaces
paths:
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
                active_cluster: active-cluster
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
                  active_cluster: active-cluster
                  settings: {}
                next_page_token: next-page-token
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
                active_cluster: active-cluster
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
                active_cluster: active-cluster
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
          anyOf:
          - type: string
          - type: number
          examples:
          - 1.5s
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
  responses:
    Invalid:
      description: The request is malformed. Nothing was stored.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
    Unauthenticated:
      description: The token is missing, not valid or expired.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
    PermissionDenied:
      description: The token, the Origin or the Host does not allow this call.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
    NotFound:
      description: The namespace, or what the call names, does not exist.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
    Conflict:
      description: It exists already, or its state does not allow this call.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
    Gone:
      description: The records have expired or were removed.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
    TooLarge:
      description: The request could never fit. `details.limit` names the limit.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
    Exhausted:
      description: A quota or a limit is reached for now. See `Retry-After`.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
    SwitchedOff:
      description: '`stream.enabled` is off in this namespace.'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
    Unavailable:
      description: Try again after `Retry-After`, with the same ids.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problem'
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: Needed once the server has --auth-secret or --auth-jwks-url.
    readToken:
      type: apiKey
      in: query
      name: access_token
      description: A token from CreateReadToken.
