AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Stanchion. Waiting rooms, paid queues and waitlists.

Parameters:
  WaitingRoom:
    Type: String
    AllowedValues: ["true", "false"]
    Default: "true"
    Description: Whether to deploy waiting rooms and ticketing.
  PaidQueue:
    Type: String
    AllowedValues: ["true", "false"]
    Default: "true"
    Description: Whether to deploy the paid queue.
  Waitlist:
    Type: String
    AllowedValues: ["true", "false"]
    Default: "true"
    Description: Whether to deploy the waitlist.
  Dashboard:
    Type: String
    AllowedValues: ["true", "false"]
    Default: "false"
    Description: Whether to deploy a CloudWatch dashboard, which is $3 a month beyond the free three.
  AlarmEmail:
    Type: String
    Default: ""
    AllowedPattern: "^([^@ ,]+@[^@ ,]+)?$"
    Description: One address to send alarms to.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 3653]
    Description: How long logs are kept.
  AllowedOrigins:
    Type: CommaDelimitedList
    Default: "*"
    Description: The origins whose pages may call the API, separated by commas.
  Envelope:
    Type: String
    AllowedValues: ["true", "false"]
    Default: "false"
    Description: Whether storefront routes wrap a success as {statusCode, message, data, timestamp}.
  PublicUrl:
    Type: String
    Default: ""
    AllowedPattern: "^(https://[^ ]+)?$"
    Description: What guests' links start with, if not the address at which requests arrive.
  GuestDataDays:
    Type: Number
    Default: 90
    MinValue: 8
    MaxValue: 3650
    Description: How many whole days guests' names and contacts are kept after a visit ends.
  CrowdRequestsPerSecond:
    Type: Number
    Default: 2000
    MinValue: 1
    Description: The throttle on each route that a whole on-sale crowd calls, unless it has its own.
  CrowdBurst:
    Type: Number
    Default: 1250 # The account's own burst quota in the smaller regions. Elsewhere it is 5,000.
    MinValue: 1
    Description: How many requests each of those routes takes at once.
  RequestsPerSecond:
    Type: Number
    Default: 500
    MinValue: 1
    Description: The throttle on each other route.
  JoinRequestsPerSecond:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The throttle on joining a room. 0 uses CrowdRequestsPerSecond.
  LineRequestsPerSecond:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The throttle on reading a room's line. 0 uses CrowdRequestsPerSecond.
  PageRequestsPerSecond:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The throttle on each other route of the waiting page. 0 sets none of their own.
  CheckoutRequestsPerSecond:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The throttle on each route of holds, orders and passes. 0 uses RequestsPerSecond.
  WarmReadsPerSecond:
    Type: Number
    Default: 12000
    MinValue: 12000 # What a new table has.
    Description: The read units that the crowd table is ready for. Raising it is billed once.
  WarmWritesPerSecond:
    Type: Number
    Default: 4000
    MinValue: 4000
    Description: The write units that the crowd table is ready for. Raising it is billed once.
  WarmStateReadsPerSecond:
    Type: Number
    Default: 12000
    MinValue: 12000
    Description: The read units that the state table is ready for. Raising it is billed once.
  WarmStateWritesPerSecond:
    Type: Number
    Default: 4000
    MinValue: 4000
    Description: The write units that the state table is ready for. Raising it is billed once.
  WarmIndexWritesPerSecond:
    Type: Number
    Default: 4000
    MinValue: 4000
    Description: The write units that each table's index is ready for. Raising it is billed once.
  JoinConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The instances reserved for joining a room, which is also their limit. 0 sets neither.
  PollConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The instances reserved for polling a room, which is also their limit. 0 sets neither.
  LineConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The instances reserved for reading a line, which is also their limit. 0 sets neither.
  PageConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The same for each of the five other functions that the waiting page calls.
  WebhookConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The instances reserved for sending webhooks, which is also their limit. 0 sets neither.
  CloudFront:
    Type: String
    AllowedValues: ["true", "false"]
    Default: "false"
    Description: Whether CloudFront stands in front. The API's own address then refuses requests.
  WebAclArn:
    Type: String
    Default: ""
    AllowedPattern: "^(arn:aws:wafv2:us-east-1:[0-9]{12}:global/webacl/.+)?$"
    Description: A web ACL for CloudFront, made in us-east-1 with the scope CLOUDFRONT.
  DomainName:
    Type: String
    Default: ""
    AllowedPattern: "^[a-z0-9.-]*$"
    ConstraintDescription: must be a host name in lower case, without https:// or a path.
    Description: Your own name for the stack, such as queue.example.com.
  CertificateArn:
    Type: String
    Default: ""
    AllowedPattern: "^(arn:aws:acm:[a-z0-9-]+:[0-9]{12}:certificate/.+)?$"
    Description: A certificate for that name, in the stack's region, or us-east-1 for CloudFront.
  Network:
    Type: String
    Default: base-sepolia
    AllowedValues: [base, base-sepolia]
    Description: The EVM network that takes payments. The default is a test network, whose money is free.
  PayToAddress:
    Type: String
    Default: ""
    AllowedPattern: "^(0x[0-9a-fA-F]{40})?$"
    Description: Your address on that network. Without one, the EVM rail is left out.
  FacilitatorUrl:
    Type: String
    Default: ""
    AllowedPattern: "^(https://[^ ]+)?$"
    Description: The x402 facilitator for the EVM rail.
  EvmRpcUrl:
    Type: String
    Default: ""
    NoEcho: true
    Description: A node of that network, for finding out what became of a payment in doubt.
  RefundKeySecret:
    Type: String
    Default: ""
    AllowedPattern: "^[A-Za-z0-9/_+=.@-]*$"
    Description: The name of the secret that holds the EVM refund wallet's key.
  SolanaNetwork:
    Type: String
    Default: solana
    AllowedValues: [solana, mainnet-beta, solana-devnet, devnet]
    Description: The Solana network that takes payments. The default is mainnet, unlike Network's.
  SolanaPayToAddress:
    Type: String
    Default: ""
    AllowedPattern: "^([1-9A-HJ-NP-Za-km-z]{32,44})?$"
    Description: Your address on that network. Without one, the Solana rail is left out.
  SolanaFacilitatorUrl:
    Type: String
    Default: ""
    AllowedPattern: "^(https://[^ ]+)?$"
    Description: The x402 facilitator for the Solana rail.
  SolanaRpcUrl:
    Type: String
    Default: ""
    NoEcho: true
    Description: A node of that network, for payments in doubt and for refunds.
  SolanaPublicRpcUrl:
    Type: String
    Default: ""
    AllowedPattern: "^(https://[^ ]+)?$"
    Description: The node that payers are told of, if not the network's public one.
  SolanaRefundKeySecret:
    Type: String
    Default: ""
    AllowedPattern: "^[A-Za-z0-9/_+=.@-]*$"
    Description: The name of the secret that holds the Solana refund wallet's key.
  CdpKeySecret:
    Type: String
    Default: ""
    AllowedPattern: "^[A-Za-z0-9/_+=.@-]*$"
    Description: The name of the secret that holds an API key for Coinbase's facilitator.
  TurnstileSecret:
    Type: String
    Default: ""
    AllowedPattern: "^[A-Za-z0-9/_+=.@-]*$"
    Description: The name of the secret that holds Cloudflare Turnstile's secret keys.

Rules:
  EvmRailHasAFacilitator:
    RuleCondition: !Not [!Equals [!Ref PayToAddress, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref FacilitatorUrl, ""]]
        AssertDescription: PayToAddress needs a FacilitatorUrl.
  SolanaRailHasAFacilitator:
    RuleCondition: !Not [!Equals [!Ref SolanaPayToAddress, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref SolanaFacilitatorUrl, ""]]
        AssertDescription: SolanaPayToAddress needs a SolanaFacilitatorUrl.
  RefundKeysStayApart:
    RuleCondition: !Not [!Equals [!Ref CdpKeySecret, ""]]
    Assertions:
      - Assert: !Not
          - !Or
            - !Equals [!Ref CdpKeySecret, !Ref RefundKeySecret]
            - !Equals [!Ref CdpKeySecret, !Ref SolanaRefundKeySecret]
        AssertDescription: Public routes read CdpKeySecret, so it must not hold a refund key.
  TurnstileSecretStaysApart:
    RuleCondition: !Not [!Equals [!Ref TurnstileSecret, ""]]
    Assertions:
      - Assert: !Not
          - !Or
            - !Equals [!Ref TurnstileSecret, !Ref RefundKeySecret]
            - !Equals [!Ref TurnstileSecret, !Ref SolanaRefundKeySecret]
            - !Equals [!Ref TurnstileSecret, !Ref CdpKeySecret]
        AssertDescription: A public route reads TurnstileSecret, so it must hold no other key.
  WebAclNeedsCloudFront:
    RuleCondition: !Equals [!Ref CloudFront, "false"]
    Assertions:
      - Assert: !Equals [!Ref WebAclArn, ""]
        AssertDescription: WebAclArn needs CloudFront=true.
  DomainNeedsCertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref CertificateArn, ""]]
        AssertDescription: DomainName needs CertificateArn.

Conditions:
  HasWaitingRoom: !Equals [!Ref WaitingRoom, "true"]
  HasPaidQueue: !Equals [!Ref PaidQueue, "true"]
  HasWaitlist: !Equals [!Ref Waitlist, "true"]
  HasQueueOrWaitlist: !Or [!Condition HasPaidQueue, !Condition HasWaitlist]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasTurnstile: !Not [!Equals [!Ref TurnstileSecret, ""]]
  HasDashboard: !Equals [!Ref Dashboard, "true"]
  WarmsTable: !Or
    - !Not [!Equals [!Ref WarmReadsPerSecond, "12000"]]
    - !Not [!Equals [!Ref WarmWritesPerSecond, "4000"]]
  WarmsStateTable: !Or
    - !Not [!Equals [!Ref WarmStateReadsPerSecond, "12000"]]
    - !Not [!Equals [!Ref WarmStateWritesPerSecond, "4000"]]
  WarmsIndexes: !Not [!Equals [!Ref WarmIndexWritesPerSecond, "4000"]]
  ThrottlesJoins: !Not [!Equals [!Ref JoinRequestsPerSecond, "0"]]
  ThrottlesLine: !Not [!Equals [!Ref LineRequestsPerSecond, "0"]]
  ThrottlesPages: !Not [!Equals [!Ref PageRequestsPerSecond, "0"]]
  ThrottlesCheckout: !Not [!Equals [!Ref CheckoutRequestsPerSecond, "0"]]
  ReservesJoins: !Not [!Equals [!Ref JoinConcurrency, "0"]]
  ReservesPolls: !Not [!Equals [!Ref PollConcurrency, "0"]]
  ReservesLine: !Not [!Equals [!Ref LineConcurrency, "0"]]
  ReservesPages: !Not [!Equals [!Ref PageConcurrency, "0"]]
  ReservesWebhooks: !Not [!Equals [!Ref WebhookConcurrency, "0"]]
  HasCloudFront: !Equals [!Ref CloudFront, "true"]
  HasWebAcl: !Not [!Equals [!Ref WebAclArn, ""]]
  HasDomain: !Not [!Equals [!Ref DomainName, ""]]
  HasGatewayDomain: !And [!Condition HasDomain, !Not [!Condition HasCloudFront]]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [arm64]
    CodeUri: functions/
    MemorySize: 512
    Timeout: 28 # API Gateway gives up at 30 seconds.
    Layers: [!Ref DependenciesLayer, !Ref StanchionLayer]
    LoggingConfig:
      LogGroup: !Ref Logs
      LogFormat: JSON
      SystemLogLevel: WARN # Leaves out the start and the report of each invocation.
      ApplicationLogLevel: INFO # A metric's record has no level, and so counts as INFO.
    Environment:
      Variables:
        # Unset on AWS. `sam local` can set only the variables that are named here.
        AWS_ENDPOINT_URL: !Ref AWS::NoValue
        STANCHION_STACK: !Ref AWS::StackName
        STANCHION_ENVELOPE: !Ref Envelope
        STANCHION_GUEST_DATA_DAYS: !Ref GuestDataDays
        STANCHION_PUBLIC_URL: !Ref PublicUrl
        STANCHION_EDGE_SECRET: !If [HasCloudFront, !GetAtt EdgeSecretCopy.Value, ""]
        NETWORK: !Ref Network
        PAY_TO_ADDRESS: !Ref PayToAddress
        FACILITATOR_URL: !Ref FacilitatorUrl
        REFUND_KEY_SECRET: !Ref RefundKeySecret
        SOLANA_NETWORK: !Ref SolanaNetwork
        SOLANA_PAY_TO_ADDRESS: !Ref SolanaPayToAddress
        SOLANA_FACILITATOR_URL: !Ref SolanaFacilitatorUrl
        SOLANA_PUBLIC_RPC_URL: !Ref SolanaPublicRpcUrl
        SOLANA_REFUND_KEY_SECRET: !Ref SolanaRefundKeySecret
        CDP_KEY_SECRET: !Ref CdpKeySecret
        TURNSTILE_SECRET: !Ref TurnstileSecret

Resources:
  # ---- Shared by every function ----

  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      # SAM adds every route to this. An event takes no condition, so the pages' are given here.
      DefinitionBody:
        openapi: 3.0.1
        info: {title: !Ref AWS::StackName, version: "1.0"}
        paths:
          /room/{slug}: !If [HasWaitingRoom, {get: {}}, !Ref AWS::NoValue]
          /walk-in: !If [HasPaidQueue, {get: {}}, !Ref AWS::NoValue]
          /ticket: !If [HasPaidQueue, {get: {}}, !Ref AWS::NoValue]
          /board/{id}: !If [HasPaidQueue, {get: {}}, !Ref AWS::NoValue]
          /waitlist/{id}: !If [HasWaitlist, {get: {}}, !Ref AWS::NoValue]
          /party: !If [HasWaitlist, {get: {}}, !Ref AWS::NoValue]
      CorsConfiguration:
        # Only a plain Ref works here. Given !Split or !If, SAM drops the other CORS settings.
        AllowOrigins: !Ref AllowedOrigins
        AllowMethods: [GET, POST, PUT, PATCH, DELETE]
        AllowHeaders:
          - Authorization
          - Content-Type
          - Idempotency-Key
          - X-Payment
          - Payment-Signature
          - Mcp-Protocol-Version
          - Mcp-Method
          - Mcp-Name
          - Access-Control-Expose-Headers # Stock x402 clients send this as a request header.
        ExposeHeaders:
          - Link
          - Retry-After
          - Payment-Required
          - Payment-Response
          - X-Payment-Response
          - X-Request-Id
        MaxAge: 7200
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref RequestsPerSecond
        ThrottlingBurstLimit: !Ref RequestsPerSecond
      RouteSettings: !If
        - HasWaitingRoom
        - POST /api/checkout/queue:
            ThrottlingRateLimit: !If [ThrottlesJoins, !Ref JoinRequestsPerSecond, !Ref CrowdRequestsPerSecond]
            ThrottlingBurstLimit: !Ref CrowdBurst
          GET /api/checkout/queue/{id}:
            ThrottlingRateLimit: !Ref CrowdRequestsPerSecond
            ThrottlingBurstLimit: !Ref CrowdBurst
          GET /api/checkout/line/{id}:
            ThrottlingRateLimit: !If [ThrottlesLine, !Ref LineRequestsPerSecond, !Ref CrowdRequestsPerSecond]
            ThrottlingBurstLimit: !Ref CrowdBurst
          GET /api/events/public/{slug}:
            ThrottlingRateLimit: !If [ThrottlesPages, !Ref PageRequestsPerSecond, !Ref CrowdRequestsPerSecond]
            ThrottlingBurstLimit: !Ref CrowdBurst
          GET /room/{slug}:
            ThrottlingRateLimit: !If [ThrottlesPages, !Ref PageRequestsPerSecond, !Ref CrowdRequestsPerSecond]
            ThrottlingBurstLimit: !Ref CrowdBurst
          GET /assets/{version}/{folder}/{name}:
            ThrottlingRateLimit: !If [ThrottlesPages, !Ref PageRequestsPerSecond, !Ref CrowdRequestsPerSecond]
            ThrottlingBurstLimit: !Ref CrowdBurst
          GET /logos/{name}:
            ThrottlingRateLimit: !If [ThrottlesPages, !Ref PageRequestsPerSecond, !Ref CrowdRequestsPerSecond]
            ThrottlingBurstLimit: !Ref CrowdBurst
          DELETE /api/checkout/queue/{id}:
            ThrottlingRateLimit: !If [ThrottlesPages, !Ref PageRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
          POST /api/checkout/holds:
            ThrottlingRateLimit: !If [ThrottlesCheckout, !Ref CheckoutRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
          GET /api/checkout/holds/{id}:
            ThrottlingRateLimit: !If [ThrottlesCheckout, !Ref CheckoutRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
          PATCH /api/checkout/holds/{id}:
            ThrottlingRateLimit: !If [ThrottlesCheckout, !Ref CheckoutRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
          DELETE /api/checkout/holds/{id}:
            ThrottlingRateLimit: !If [ThrottlesCheckout, !Ref CheckoutRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
          POST /api/checkout/start:
            ThrottlingRateLimit: !If [ThrottlesCheckout, !Ref CheckoutRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
          GET /api/checkout/status/{order_id}:
            ThrottlingRateLimit: !If [ThrottlesCheckout, !Ref CheckoutRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
          POST /v1/orders/{id}/confirm:
            ThrottlingRateLimit: !If [ThrottlesCheckout, !Ref CheckoutRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
          GET /api/checkout/queue/{id}/enter:
            ThrottlingRateLimit: !If [ThrottlesCheckout, !Ref CheckoutRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
          POST /v1/passes/redeem:
            ThrottlingRateLimit: !If [ThrottlesCheckout, !Ref CheckoutRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
          POST /v1/passes/{id}/extend:
            ThrottlingRateLimit: !If [ThrottlesCheckout, !Ref CheckoutRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
          POST /v1/passes/{id}/end:
            ThrottlingRateLimit: !If [ThrottlesCheckout, !Ref CheckoutRequestsPerSecond, !Ref RequestsPerSecond]
            ThrottlingBurstLimit: !Ref RequestsPerSecond
        - !Ref AWS::NoValue

  StateTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      TableName: !Sub ${AWS::StackName}-state
      StreamSpecification: {StreamViewType: NEW_IMAGE}
      WarmThroughput: !If
        - WarmsStateTable
        - ReadUnitsPerSecond: !Ref WarmStateReadsPerSecond
          WriteUnitsPerSecond: !Ref WarmStateWritesPerSecond
        - !Ref AWS::NoValue
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: due_kind, AttributeType: S}
        - {AttributeName: due_at, AttributeType: "N"}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema:
            - {AttributeName: due_kind, KeyType: HASH}
            - {AttributeName: due_at, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
          WarmThroughput: !If
            - WarmsIndexes
            - WriteUnitsPerSecond: !Ref WarmIndexWritesPerSecond
            - !Ref AWS::NoValue

  CrowdTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      TableName: !Sub ${AWS::StackName}-crowd
      WarmThroughput: !If
        - WarmsTable
        - ReadUnitsPerSecond: !Ref WarmReadsPerSecond
          WriteUnitsPerSecond: !Ref WarmWritesPerSecond
        - !Ref AWS::NoValue
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: due_kind, AttributeType: S}
        - {AttributeName: due_at, AttributeType: "N"}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema:
            - {AttributeName: due_kind, KeyType: HASH}
            - {AttributeName: due_at, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
          WarmThroughput: !If
            - WarmsIndexes
            - WriteUnitsPerSecond: !Ref WarmIndexWritesPerSecond
            - !Ref AWS::NoValue

  SigningSecret:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Name: !Sub ${AWS::StackName}/signing
      Description: The key that signs the paid queue's tokens and records.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  PassSecret:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Name: !Sub ${AWS::StackName}/passes
      Description: What each day's key for signing a shop's tokens is derived from.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  SourceSecret:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Name: !Sub ${AWS::StackName}/sources
      Description: The key of the hash that stands for a visitor's address.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  # So that the functions which are given the secret share one dynamic reference.
  SourceSecretCopy:
    Type: AWS::SSM::Parameter
    Condition: HasWaitingRoom
    Properties:
      Description: The source secret, as CloudFormation gives it to the functions that hash addresses.
      Type: String
      Value: !Sub "{{resolve:secretsmanager:${SourceSecret}}}"

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # layers/Makefile builds each layer. `sam build --cached` watches only the ContentUri, which is
  # why layers/ holds a link to uv.lock.
  DependenciesLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      LayerName: !Sub ${AWS::StackName}-dependencies
      ContentUri: layers/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]
      RetentionPolicy: Delete
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, WorkingDirectory: .}

  PaymentsLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      LayerName: !Sub ${AWS::StackName}-payments
      ContentUri: layers/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]
      RetentionPolicy: Delete
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, WorkingDirectory: .}

  RefundsLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      LayerName: !Sub ${AWS::StackName}-refunds
      ContentUri: layers/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]
      RetentionPolicy: Delete
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, WorkingDirectory: .}

  McpLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      LayerName: !Sub ${AWS::StackName}-mcp
      ContentUri: layers/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]
      RetentionPolicy: Delete
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, WorkingDirectory: .}

  StanchionLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      LayerName: !Sub ${AWS::StackName}-package
      ContentUri: shared/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile
      BuildArchitecture: arm64
      WorkingDirectory: .
      ProjectRootDirectory: layers/

  # ---- What a role may not write ----

  # Every role has this policy, which is the next four in one. A role that writes tickets, charges
  # or refunds lists the rest of the four instead. A transaction is checked as its single writes.
  DenyProtectedWrites:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Action:
              - dynamodb:PutItem
              - dynamodb:UpdateItem
              - dynamodb:DeleteItem
              - dynamodb:BatchWriteItem
            Resource: !GetAtt StateTable.Arn
            Condition:
              ForAnyValue:StringLike:
                dynamodb:LeadingKeys:
                  - key
                  - app
                  - "ticket#*"
                  - "queue-line#*"
                  - "charge#*"
                  - "charge-key#*"
                  - "refund#*"

  # Only the `stanchion` command writes API keys and apps.
  DenyKeyWrites:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Action:
              - dynamodb:PutItem
              - dynamodb:UpdateItem
              - dynamodb:DeleteItem
              - dynamodb:BatchWriteItem
            Resource: !GetAtt StateTable.Arn
            Condition:
              ForAnyValue:StringLike:
                dynamodb:LeadingKeys: [key, app]

  # A queue's line holds the order of its open tickets.
  DenyTicketWrites:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Action:
              - dynamodb:PutItem
              - dynamodb:UpdateItem
              - dynamodb:DeleteItem
              - dynamodb:BatchWriteItem
            Resource: !GetAtt StateTable.Arn
            Condition:
              ForAnyValue:StringLike:
                dynamodb:LeadingKeys: ["ticket#*", "queue-line#*"]

  DenyChargeWrites:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Action:
              - dynamodb:PutItem
              - dynamodb:UpdateItem
              - dynamodb:DeleteItem
              - dynamodb:BatchWriteItem
            Resource: !GetAtt StateTable.Arn
            Condition:
              ForAnyValue:StringLike:
                dynamodb:LeadingKeys: ["charge#*", "charge-key#*"]

  DenyRefundWrites:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Action:
              - dynamodb:PutItem
              - dynamodb:UpdateItem
              - dynamodb:DeleteItem
              - dynamodb:BatchWriteItem
            Resource: !GetAtt StateTable.Arn
            Condition:
              ForAnyValue:StringLike:
                dynamodb:LeadingKeys: ["refund#*"]

  # ---- Roles that the features share ----

  # Functions with the same grants share a role, because a stack holds only 500 resources. Any other
  # function lists its Policies, from which SAM makes its role. These roles are named after their
  # actions on the state table, where BatchGet includes Get.

  LogsOnlyRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites

  GetStateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem]
                Resource: !GetAtt StateTable.Arn

  BatchGetStateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
                Resource: !GetAtt StateTable.Arn

  BatchGetQueryStateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
                Resource: !GetAtt StateTable.Arn

  GetUpdateStateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:UpdateItem]
                Resource: !GetAtt StateTable.Arn

  BatchGetUpdateStateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:UpdateItem]
                Resource: !GetAtt StateTable.Arn

  BatchGetQueryUpdateStateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:UpdateItem]
                Resource: !GetAtt StateTable.Arn

  GetPutStateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem]
                Resource: !GetAtt StateTable.Arn

  BatchGetPutStateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem]
                Resource: !GetAtt StateTable.Arn

  GetPutUpdateStateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem]
                Resource: !GetAtt StateTable.Arn

  BatchGetPutUpdateStateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:BatchGetItem
                  - dynamodb:PutItem
                  - dynamodb:UpdateItem
                Resource: !GetAtt StateTable.Arn

  GetQueryPutUpdateStateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:UpdateItem]
                Resource: !GetAtt StateTable.Arn

  # ---- CloudFront, if it is asked for ----

  EdgeSecret:
    Type: AWS::SecretsManager::Secret
    Condition: HasCloudFront
    Properties:
      Description: What CloudFront sends to show that a request came through it.
      GenerateSecretString: {PasswordLength: 48, ExcludePunctuation: true}

  # A template may hold 60 dynamic references, and Globals would copy this one into each function.
  EdgeSecretCopy:
    Type: AWS::SSM::Parameter
    Condition: HasCloudFront
    Properties:
      Description: The edge secret, as CloudFormation gives it to CloudFront and to the functions.
      Type: String
      Value: !Sub "{{resolve:secretsmanager:${EdgeSecret}}}"

  # The functions cannot be given the distribution's name, as it refers to the API and so to them.
  NameViewer:
    Type: AWS::CloudFront::Function
    Condition: HasCloudFront
    Properties:
      Name: !Sub ${AWS::StackName}-${AWS::Region}-viewer
      AutoPublish: true
      FunctionConfig: {Runtime: cloudfront-js-2.0, Comment: Names the viewer's host and address.}
      FunctionCode: |
        function handler(event) {
          const headers = event.request.headers;
          headers["x-stanchion-viewer-host"] = { value: headers.host.value };
          headers["x-stanchion-viewer-address"] = { value: event.viewer.ip };
          return event.request;
        }

  # API Gateway's CORS headers depend on the request's, so each policy forwards and keys on those.
  CacheAsTold:
    Type: AWS::CloudFront::CachePolicy
    Condition: HasCloudFront
    Properties:
      CachePolicyConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}-as-told
        MinTTL: 0
        DefaultTTL: 0
        MaxTTL: 31536000
        ParametersInCacheKeyAndForwardedToOrigin:
          EnableAcceptEncodingGzip: true
          CookiesConfig: {CookieBehavior: none}
          HeadersConfig:
            HeaderBehavior: whitelist
            Headers: [Origin, Access-Control-Request-Method, Access-Control-Request-Headers]
          QueryStringsConfig: {QueryStringBehavior: none}

  # The waiting page is served in the language that `?lang=` or the browser asks for.
  CacheByLanguage:
    Type: AWS::CloudFront::CachePolicy
    Condition: HasCloudFront
    Properties:
      CachePolicyConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}-by-language
        MinTTL: 0
        DefaultTTL: 0
        MaxTTL: 31536000
        ParametersInCacheKeyAndForwardedToOrigin:
          EnableAcceptEncodingGzip: true
          CookiesConfig: {CookieBehavior: none}
          HeadersConfig:
            HeaderBehavior: whitelist
            Headers: [Origin, Access-Control-Request-Method, Access-Control-Request-Headers, Accept-Language]
          QueryStringsConfig: {QueryStringBehavior: whitelist, QueryStrings: [lang]}

  CacheForASecond:
    Type: AWS::CloudFront::CachePolicy
    Condition: HasCloudFront
    Properties:
      CachePolicyConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}-a-second
        MinTTL: 1 # A minimum overrides the origin's no-store, which browsers still obey.
        DefaultTTL: 1
        MaxTTL: 1
        ParametersInCacheKeyAndForwardedToOrigin:
          EnableAcceptEncodingGzip: false
          CookiesConfig: {CookieBehavior: none}
          HeadersConfig:
            HeaderBehavior: whitelist
            Headers: [Origin, Access-Control-Request-Method, Access-Control-Request-Headers]
          QueryStringsConfig: {QueryStringBehavior: whitelist, QueryStrings: [lang]}

  Distribution:
    Type: AWS::CloudFront::Distribution
    Condition: HasCloudFront
    Metadata:
      # The linter tries CertificateArn's empty default, which DomainNeedsCertificate rules out.
      cfn-lint: {config: {ignore_checks: [W1030]}}
    Properties:
      DistributionConfig:
        Enabled: true
        HttpVersion: http2and3
        IPV6Enabled: false # One IPv6 network has addresses enough to slip any limit by address.
        WebACLId: !If [HasWebAcl, !Ref WebAclArn, !Ref AWS::NoValue]
        Aliases: !If [HasDomain, [!Ref DomainName], !Ref AWS::NoValue]
        ViewerCertificate: !If
          - HasDomain
          - AcmCertificateArn: !Ref CertificateArn
            SslSupportMethod: sni-only
            MinimumProtocolVersion: TLSv1.2_2021
          - !Ref AWS::NoValue
        Origins:
          - Id: api
            DomainName: !Sub ${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginSSLProtocols: [TLSv1.2]}
            OriginCustomHeaders:
              - {HeaderName: x-stanchion-edge, HeaderValue: !GetAtt EdgeSecretCopy.Value}
        DefaultCacheBehavior:
          TargetOriginId: api
          ViewerProtocolPolicy: redirect-to-https
          AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
          CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad # AWS's CachingDisabled
          OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac # AllViewerExceptHostHeader
          FunctionAssociations:
            - {EventType: viewer-request, FunctionARN: !GetAtt NameViewer.FunctionARN}
        CacheBehaviors:
          - PathPattern: /assets/*
            TargetOriginId: api
            ViewerProtocolPolicy: redirect-to-https
            CachePolicyId: !Ref CacheAsTold
            AllowedMethods: [GET, HEAD, OPTIONS]
          - PathPattern: /room/*
            TargetOriginId: api
            ViewerProtocolPolicy: redirect-to-https
            CachePolicyId: !Ref CacheByLanguage
            AllowedMethods: [GET, HEAD, OPTIONS]
          - PathPattern: /logos/*
            TargetOriginId: api
            ViewerProtocolPolicy: redirect-to-https
            CachePolicyId: !Ref CacheAsTold
            AllowedMethods: [GET, HEAD, OPTIONS]
          - PathPattern: /api/checkout/line/*
            TargetOriginId: api
            ViewerProtocolPolicy: redirect-to-https
            CachePolicyId: !Ref CacheAsTold
            AllowedMethods: [GET, HEAD, OPTIONS]
          - PathPattern: /api/events/public/*
            TargetOriginId: api
            ViewerProtocolPolicy: redirect-to-https
            CachePolicyId: !Ref CacheForASecond
            AllowedMethods: [GET, HEAD, OPTIONS]
        # Otherwise one caller's error is everyone's answer for ten seconds.
        CustomErrorResponses:
          - {ErrorCode: 404, ErrorCachingMinTTL: 0}
          - {ErrorCode: 500, ErrorCachingMinTTL: 0}
          - {ErrorCode: 502, ErrorCachingMinTTL: 0}
          - {ErrorCode: 503, ErrorCachingMinTTL: 0}
          - {ErrorCode: 504, ErrorCachingMinTTL: 0}

  # ---- Pages ----

  GetPage:
    Type: AWS::Serverless::Function
    Properties:
      Handler: pages.get_page
      ReservedConcurrentExecutions: !If [ReservesPages, !Ref PageConcurrency, !Ref AWS::NoValue]
      Events:
        WalkIn:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /walk-in}
        Ticket:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /ticket}
        Board:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/board/{id}"}
        Door:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/waitlist/{id}"}
        Party:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /party}
        Console:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /console}
        Asset:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/assets/{version}/{folder}/{name}"}
        # A route cannot end in a slash, so this catches those addresses, and mistyped ones.
        Unknown:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/{proxy+}"}
      Role: !GetAtt LogsOnlyRole.Arn

  GetRoomPage:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: pages.get_room_page
      ReservedConcurrentExecutions: !If [ReservesPages, !Ref PageConcurrency, !Ref AWS::NoValue]
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/room/{slug}"}
      Role: !GetAtt GetStateRole.Arn

  GetLogo:
    Type: AWS::Serverless::Function
    Properties:
      Handler: pages.get_logo
      ReservedConcurrentExecutions: !If [ReservesPages, !Ref PageConcurrency, !Ref AWS::NoValue]
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/logos/{name}"}
      Role: !GetAtt GetStateRole.Arn

  DrawQr:
    Type: AWS::Serverless::Function
    Properties:
      Handler: pages.draw_qr
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /api/qr}
      Role: !GetAtt LogsOnlyRole.Arn

  GetOpenapi:
    Type: AWS::Serverless::Function
    Properties:
      Handler: reference.get_openapi
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /openapi.json}
      Role: !GetAtt LogsOnlyRole.Arn

  # ---- The waiting room ----

  ChangeRoomsRole:
    Type: AWS::IAM::Role
    Condition: HasWaitingRoom
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:BatchGetItem
                  - dynamodb:PutItem
                  - dynamodb:UpdateItem
                Resource: !GetAtt CrowdTable.Arn
              - Effect: Allow
                Action: [lambda:InvokeFunction]
                Resource: !GetAtt SweepRoom.Arn

  ReadRoomsRole:
    Type: AWS::IAM::Role
    Condition: HasWaitingRoom
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
                Resource: !GetAtt CrowdTable.Arn

  JoinRoom:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: waiting_room.join_room
      Environment:
        Variables:
          STANCHION_SOURCE_KEY: !GetAtt SourceSecretCopy.Value
      ReservedConcurrentExecutions: !If [ReservesJoins, !Ref JoinConcurrency, !Ref AWS::NoValue]
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /api/checkout/queue}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem, dynamodb:UpdateItem]
              Resource: !GetAtt CrowdTable.Arn
            - Effect: Allow
              Action: [lambda:InvokeFunction]
              Resource: !GetAtt SweepRoom.Arn
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource:
                - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${TurnstileSecret}-??????

  PollRoom:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: waiting_room.poll_room
      ReservedConcurrentExecutions: !If [ReservesPolls, !Ref PollConcurrency, !Ref AWS::NoValue]
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/checkout/queue/{id}"}
      Role: !GetAtt ChangeRoomsRole.Arn

  LeaveRoom:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: waiting_room.leave_room
      ReservedConcurrentExecutions: !If [ReservesPages, !Ref PageConcurrency, !Ref AWS::NoValue]
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/api/checkout/queue/{id}"}
      Role: !GetAtt ChangeRoomsRole.Arn

  GetDraw:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: waiting_room.get_draw
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/checkout/draw/{id}"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt CrowdTable.Arn

  GetLine:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: waiting_room.get_line
      ReservedConcurrentExecutions: !If [ReservesLine, !Ref LineConcurrency, !Ref AWS::NoValue]
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/checkout/line/{id}"}
      Role: !GetAtt ReadRoomsRole.Arn

  SweepRooms:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: waiting_room_jobs.sweep_rooms
      Timeout: 300
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Events:
        EveryMinute:
          Type: Schedule
          Properties: {Schedule: "cron(* * * * ? *)"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action:
                - dynamodb:GetItem
                - dynamodb:BatchGetItem
                - dynamodb:PutItem
                - dynamodb:UpdateItem
              Resource: !GetAtt CrowdTable.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${CrowdTable.Arn}/index/due
            - Effect: Allow
              Action: [lambda:InvokeFunction]
              Resource: !GetAtt SweepStretch.Arn

  SweepRoom:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: waiting_room_jobs.sweep_room
      FunctionName: !Sub ${AWS::StackName}-sweep_room
      Timeout: 60
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action:
                - dynamodb:GetItem
                - dynamodb:BatchGetItem
                - dynamodb:PutItem
                - dynamodb:UpdateItem
              Resource: !GetAtt CrowdTable.Arn
            - Effect: Allow
              Action: [lambda:InvokeFunction]
              Resource: !GetAtt SweepStretch.Arn

  SweepStretch:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: waiting_room_jobs.sweep_stretch
      FunctionName: !Sub ${AWS::StackName}-sweep_stretch
      Timeout: 60
      MemorySize: 1769 # One whole core.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action:
                - dynamodb:GetItem
                - dynamodb:BatchGetItem
                - dynamodb:PutItem
                - dynamodb:UpdateItem
              Resource: !GetAtt CrowdTable.Arn

  # ---- Ticketing ----

  SaveEventsRole:
    Type: AWS::IAM::Role
    Condition: HasWaitingRoom
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:BatchGetItem
                  - dynamodb:PutItem
                  - dynamodb:UpdateItem
                  - dynamodb:DeleteItem
                Resource: !GetAtt StateTable.Arn
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem]
                Resource: !GetAtt CrowdTable.Arn

  ChangeOrdersRole:
    Type: AWS::IAM::Role
    Condition: HasWaitingRoom
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:BatchGetItem
                  - dynamodb:PutItem
                  - dynamodb:UpdateItem
                Resource: !GetAtt StateTable.Arn
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem]
                Resource: !GetAtt CrowdTable.Arn

  GetPublicEvent:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.get_public_event
      ReservedConcurrentExecutions: !If [ReservesPages, !Ref PageConcurrency, !Ref AWS::NoValue]
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/events/public/{slug}"}
      Role: !GetAtt BatchGetStateRole.Arn

  PlaceHold:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.place_hold
      Environment:
        Variables:
          STANCHION_SOURCE_KEY: !GetAtt SourceSecretCopy.Value
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /api/checkout/holds}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem, dynamodb:UpdateItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:UpdateItem]
              Resource: !GetAtt CrowdTable.Arn

  GetHold:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.get_hold
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/checkout/holds/{id}"}
      Role: !GetAtt GetStateRole.Arn

  ChangeHold:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.change_hold
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PATCH, Path: "/api/checkout/holds/{id}"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem, dynamodb:UpdateItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt CrowdTable.Arn

  ReleaseHold:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.release_hold
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/api/checkout/holds/{id}"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt CrowdTable.Arn

  StartCheckout:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.start_checkout
      Environment:
        Variables:
          STANCHION_SOURCE_KEY: !GetAtt SourceSecretCopy.Value
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /api/checkout/start}
      Role: !GetAtt ChangeOrdersRole.Arn

  GetCheckoutStatus:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.get_checkout_status
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/checkout/status/{order_id}"}
      Role: !GetAtt GetStateRole.Arn

  ListEvents:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.list_events
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /v1/events}
      Role: !GetAtt BatchGetQueryStateRole.Arn

  GetEvent:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.get_event
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/events/{id}"}
      Role: !GetAtt GetStateRole.Arn

  PutEvent:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.put_event
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/events/{id}"}
      Role: !GetAtt SaveEventsRole.Arn

  ChangeEvent:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.change_event
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PATCH, Path: "/v1/events/{id}"}
      Role: !GetAtt SaveEventsRole.Arn

  GetEventStats:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.get_event_stats
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/events/{id}/stats"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt CrowdTable.Arn

  ListSources:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.list_sources
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/events/{id}/sources"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt CrowdTable.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${CrowdTable.Arn}/index/due

  ChangeSourcesRole:
    Type: AWS::IAM::Role
    Condition: HasWaitingRoom
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem]
                Resource: !GetAtt StateTable.Arn
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem]
                Resource: !GetAtt CrowdTable.Arn

  RemoveSource:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.remove_source
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/events/{id}/sources/{source}/remove"}
      Role: !GetAtt ChangeSourcesRole.Arn

  RestoreSource:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.restore_source
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/events/{id}/sources/{source}/restore"}
      Role: !GetAtt ChangeSourcesRole.Arn

  ResetEvent:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.reset_event
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/events/{id}/reset"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt CrowdTable.Arn

  ListOrders:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.list_orders
      MemorySize: 1769 # One whole core, to read thousands of orders.
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/events/{id}/orders"}
      Role: !GetAtt BatchGetQueryStateRole.Arn

  ExportOrders:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.export_orders
      MemorySize: 1769 # One whole core, to read thousands of orders.
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/events/{id}/orders.csv"}
      Role: !GetAtt BatchGetQueryStateRole.Arn

  ListHolds:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.list_holds
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/events/{id}/holds"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${StateTable.Arn}/index/due
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt CrowdTable.Arn

  ReleaseAnyHold:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.release_any_hold
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/holds/{id}/release"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:UpdateItem]
              Resource: !GetAtt CrowdTable.Arn

  GetOrder:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.get_order
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/orders/{id}"}
      Role: !GetAtt GetStateRole.Arn

  ConfirmOrder:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.confirm_order
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/orders/{id}/confirm"}
      Role: !GetAtt ChangeOrdersRole.Arn

  CancelOrder:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.cancel_order
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/orders/{id}/cancel"}
      Role: !GetAtt ChangeOrdersRole.Arn

  SweepTickets:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    DependsOn: StartCheckout # An upgrade must index new orders before this scans for older ones.
    Properties:
      Handler: ticketing_jobs.sweep_tickets
      Timeout: 300
      MemorySize: 1769 # One whole core.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Events:
        EveryMinute:
          Type: Schedule
          Properties: {Schedule: "cron(* * * * ? *)"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem, dynamodb:UpdateItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:Scan] # To index older orders.
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${StateTable.Arn}/index/due
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt CrowdTable.Arn

  SampleSales:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing_jobs.sample_sales
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Events:
        EveryMinute:
          Type: Schedule
          Properties: {Schedule: "cron(* * * * ? *)"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt CrowdTable.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${CrowdTable.Arn}/index/due

  # ---- A shop that is not ours ----

  EnterShop:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: shop.enter_shop
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/checkout/queue/{id}/enter"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt CrowdTable.Arn
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref PassSecret

  GetPassKeys:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: shop.get_pass_keys
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /.well-known/jwks.json}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref PassSecret

  GetGateState:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: shop.get_gate_state
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/checkout/gate/{id}"}
      Role: !GetAtt ReadRoomsRole.Arn

  CreatePass:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: shop.create_pass
      Environment:
        Variables:
          STANCHION_SOURCE_KEY: !GetAtt SourceSecretCopy.Value
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/passes}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action:
                - dynamodb:GetItem
                - dynamodb:BatchGetItem
                - dynamodb:PutItem
                - dynamodb:UpdateItem
              Resource: !GetAtt CrowdTable.Arn

  RedeemPass:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: shop.redeem_pass
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/passes/redeem}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt CrowdTable.Arn
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref PassSecret

  ChangePassesRole:
    Type: AWS::IAM::Role
    Condition: HasWaitingRoom
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem]
                Resource: !GetAtt StateTable.Arn
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem]
                Resource: !GetAtt CrowdTable.Arn

  EndPassesRole:
    Type: AWS::IAM::Role
    Condition: HasWaitingRoom
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyProtectedWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem]
                Resource: !GetAtt StateTable.Arn
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem]
                Resource: !GetAtt CrowdTable.Arn

  RevokeInvitation:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.revoke_invitation
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/events/{id}/invitations/revoke"}
      Role: !GetAtt EndPassesRole.Arn

  RestoreInvitation:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: ticketing.restore_invitation
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/events/{id}/invitations/restore"}
      Role: !GetAtt ChangePassesRole.Arn

  ExtendPass:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: shop.extend_pass
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/passes/{id}/extend"}
      Role: !GetAtt ChangePassesRole.Arn

  EndPass:
    Type: AWS::Serverless::Function
    Condition: HasWaitingRoom
    Properties:
      Handler: shop.end_pass
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/passes/{id}/end"}
      Role: !GetAtt EndPassesRole.Arn

  # ---- The paid queue ----

  SaveOpenTicketsRole:
    Type: AWS::IAM::Role
    Condition: HasPaidQueue
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyKeyWrites
        - !Ref DenyChargeWrites
        - !Ref DenyRefundWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem]
                Resource: !GetAtt StateTable.Arn
              - Effect: Allow
                Action: [secretsmanager:GetSecretValue]
                Resource: !Ref SigningSecret

  CallTicketsRole:
    Type: AWS::IAM::Role
    Condition: HasPaidQueue
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyKeyWrites
        - !Ref DenyChargeWrites
        - !Ref DenyRefundWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem]
                Resource: !GetAtt StateTable.Arn

  CloseTicketsRole:
    Type: AWS::IAM::Role
    Condition: HasPaidQueue
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
        - !Ref DenyKeyWrites
        - !Ref DenyChargeWrites
      Policies:
        - PolicyName: Grants
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem]
                Resource: !GetAtt StateTable.Arn
              - Effect: Allow
                Action: [secretsmanager:GetSecretValue]
                Resource: !Ref SigningSecret

  # Stays without the paid queue, for `stanchion doctor` and for monitors.
  GetHealth:
    Type: AWS::Serverless::Function
    Properties:
      Handler: paid_queue.get_health
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /health}
      Role: !GetAtt GetStateRole.Arn

  GetInfo:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.get_info
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /info}
      Role: !GetAtt GetStateRole.Arn

  ListQueues:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.list_queues
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /queues}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query]
              Resource: !GetAtt StateTable.Arn

  GetBoard:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.get_board
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/queues/{id}"}
      Role: !GetAtt BatchGetStateRole.Arn

  GetPosition:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.get_position
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/position/{token}"}
      Role: !GetAtt SaveOpenTicketsRole.Arn

  ClaimRefund:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.claim_refund
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/claim/{token}"}
      Role: !GetAtt CloseTicketsRole.Arn

  LeaveQueue:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.leave_queue
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/leave/{token}"}
      Role: !GetAtt CloseTicketsRole.Arn

  CallNext:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.call_next
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/call-next/{id}"}
      Role: !GetAtt CallTicketsRole.Arn

  PutBackTicket:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.put_back_ticket
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/put-back/{id}"}
      Role: !GetAtt CallTicketsRole.Arn

  GetTicket:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.get_ticket
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/tickets/{id}"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref SigningSecret

  ServeTicket:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.serve_ticket
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/serve/{id}"}
      Role: !GetAtt CloseTicketsRole.Arn

  WriteOffTicket:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.write_off_ticket
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/no-show/{id}"}
      Role: !GetAtt CloseTicketsRole.Arn

  RemoveTicket:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.remove_ticket
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/remove/{id}"}
      Role: !GetAtt CloseTicketsRole.Arn

  CancelTicket:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.cancel_ticket
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/cancel/{id}"}
      Role: !GetAtt CloseTicketsRole.Arn

  OpenQueue:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.open_queue
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/queues/{id}/open"}
      Role: !GetAtt GetPutStateRole.Arn

  CloseQueue:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.close_queue
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/queues/{id}/close"}
      Role: !GetAtt GetPutStateRole.Arn

  ListTickets:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.list_tickets
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/queues/{id}/tickets"}
      Role: !GetAtt BatchGetStateRole.Arn

  AddTicket:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.add_ticket
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/queues/{id}/tickets"}
      Role: !GetAtt SaveOpenTicketsRole.Arn

  GetQueueReport:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.get_queue_report
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/queues/{id}/report"}
      Role: !GetAtt BatchGetQueryStateRole.Arn

  GetQueueReportCsv:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.get_queue_report_csv
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/queues/{id}/report.csv"}
      Role: !GetAtt BatchGetQueryStateRole.Arn

  ListRefunds:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.list_refunds
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /refunds}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${StateTable.Arn}/index/due

  RetryRefund:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue.retry_refund
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/refunds/{id}/retry"}
      Policies:
        - !Ref DenyKeyWrites
        - !Ref DenyTicketWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt StateTable.Arn

  SweepQueues:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    # An upgrade must index new tickets before this scans for older ones.
    DependsOn: [JoinQueue, AddTicket, ServeMcp]
    Properties:
      Handler: paid_queue_jobs.sweep_queues
      Timeout: 300
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Events:
        EveryMinute:
          Type: Schedule
          Properties: {Schedule: "cron(* * * * ? *)"}
      Policies:
        - !Ref DenyKeyWrites
        - !Ref DenyChargeWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem, dynamodb:Query]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:Scan] # To index older tickets.
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${StateTable.Arn}/index/due

  JoinQueue:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue_payments.join_queue
      Layers: [!Ref PaymentsLayer]
      Environment:
        Variables: {EVM_RPC_URL: !Ref EvmRpcUrl, SOLANA_RPC_URL: !Ref SolanaRpcUrl}
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /join}
      Policies:
        - !Ref DenyKeyWrites
        - !Ref DenyRefundWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:UpdateItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref SigningSecret
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource:
                - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${CdpKeySecret}-??????

  GetManifest:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue_payments.get_manifest
      Layers: [!Ref PaymentsLayer]
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /.well-known/x402}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource:
                - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${CdpKeySecret}-??????

  ReconcilePayments:
    Type: AWS::Serverless::Function
    Condition: HasPaidQueue
    Properties:
      Handler: paid_queue_payments.reconcile_payments
      Layers: [!Ref PaymentsLayer]
      Environment:
        Variables: {EVM_RPC_URL: !Ref EvmRpcUrl, SOLANA_RPC_URL: !Ref SolanaRpcUrl}
      Timeout: 300
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Events:
        EveryMinute:
          Type: Schedule
          Properties: {Schedule: "cron(* * * * ? *)"}
      Policies:
        - !Ref DenyKeyWrites
        - !Ref DenyTicketWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${StateTable.Arn}/index/due

  # Stays without the paid queue, so that a refund in the outbox is still paid.
  PayRefund:
    Type: AWS::Serverless::Function
    Properties:
      Handler: paid_queue_refunds.pay_refund
      FunctionName: !Sub ${AWS::StackName}-pay_refund
      Layers: [!Ref PaymentsLayer, !Ref RefundsLayer]
      Timeout: 55 # Within the minute for which it claims a refund.
      Environment:
        Variables: {EVM_RPC_URL: !Ref EvmRpcUrl, SOLANA_RPC_URL: !Ref SolanaRpcUrl}
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Policies:
        - !Ref DenyKeyWrites
        - !Ref DenyTicketWrites
        - !Ref DenyChargeWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource:
                - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${RefundKeySecret}-??????
                - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${SolanaRefundKeySecret}-??????
                - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${CdpKeySecret}-??????

  # Stays for the same reason. It is not SendWebhook, so that strangers' slow URLs cannot use up the
  # concurrency that is reserved for the operator's own.
  SendCallback:
    Type: AWS::Serverless::Function
    Properties:
      Handler: paid_queue_jobs.send_callback
      FunctionName: !Sub ${AWS::StackName}-send_callback
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Role: !GetAtt GetPutStateRole.Arn

  # ---- The waitlist ----

  # Stays without the waitlist, because the console signs in with it.
  GetMe:
    Type: AWS::Serverless::Function
    Properties:
      Handler: waitlist.get_me
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /v1/me}
      Role: !GetAtt GetUpdateStateRole.Arn

  ListLocations:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.list_locations
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /v1/locations}
      Role: !GetAtt BatchGetUpdateStateRole.Arn

  GetLocation:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.get_location
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/locations/{id}"}
      Role: !GetAtt GetUpdateStateRole.Arn

  ChangeLocation:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.change_location
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PATCH, Path: "/v1/locations/{id}"}
      Role: !GetAtt GetPutUpdateStateRole.Arn

  PreviewLocation:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.preview_location
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/locations/{id}/preview"}
      Role: !GetAtt BatchGetUpdateStateRole.Arn

  GetWaitlist:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.get_waitlist
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/locations/{id}/waitlist"}
      Role: !GetAtt BatchGetUpdateStateRole.Arn

  EstimateWait:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.estimate_wait
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/locations/{id}/waitlist_estimate"}
      Role: !GetAtt BatchGetUpdateStateRole.Arn

  OpenWaitlist:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.open_waitlist
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/locations/{id}/waitlist/open"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  CloseWaitlist:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.close_waitlist
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/locations/{id}/waitlist/close"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  JoinWaitlist:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.join_waitlist
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/waitlist_entries}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  GetEntry:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.get_entry
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/waitlist_entries/{id}"}
      Role: !GetAtt BatchGetUpdateStateRole.Arn

  NotifyParty:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.notify_party
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/waitlist_entries/{id}/notify"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  SeatParty:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.seat_party
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/waitlist_entries/{id}/seat"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  CancelParty:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.cancel_party
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/waitlist_entries/{id}/cancel"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  RemoveParty:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.remove_party
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/waitlist_entries/{id}/remove"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  AddParty:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.add_party
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/locations/{id}/waitlist/entries"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  ListEntries:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.list_entries
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/locations/{id}/waitlist/entries"}
      Role: !GetAtt BatchGetQueryUpdateStateRole.Arn

  EditParty:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.edit_party
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PATCH, Path: "/v1/waitlist_entries/{id}"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  MoveParty:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.move_party
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/waitlist_entries/{id}/move"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  CallParty:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.call_party
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/waitlist_entries/{id}/call"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  TextPartyAgain:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.text_party_again
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/waitlist_entries/{id}/text_again"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  ListMessages:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.list_messages
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/waitlist_entries/{id}/messages"}
      Role: !GetAtt BatchGetUpdateStateRole.Arn

  SendMessage:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.send_message
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/waitlist_entries/{id}/messages"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  MarkRepliesSeen:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.mark_replies_seen
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/waitlist_entries/{id}/messages/seen"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  PostReply:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.post_reply
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/replies}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action:
                - dynamodb:GetItem
                - dynamodb:BatchGetItem
                - dynamodb:Query
                - dynamodb:PutItem
                - dynamodb:UpdateItem
              Resource: !GetAtt StateTable.Arn

  ReportTextOutcome:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.report_text_outcome
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/texts/{id}/outcome"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  SeatPartyAt:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.seat_party_at
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/waitlist_entries/{id}/seat_at"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  UndoParty:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.undo_party
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/waitlist_entries/{id}/undo"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  GetReport:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.get_report
      MemorySize: 1769 # One whole core, to read thousands of parties.
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/locations/{id}/report"}
      Role: !GetAtt BatchGetQueryUpdateStateRole.Arn

  GetReportCsv:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.get_report_csv
      MemorySize: 1769 # One whole core, to read thousands of parties.
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/locations/{id}/report.csv"}
      Role: !GetAtt BatchGetQueryUpdateStateRole.Arn

  GetGroupReportCsv:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.get_group_report_csv
      MemorySize: 1769 # One whole core, to read thousands of parties.
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /v1/report.csv}
      Role: !GetAtt BatchGetQueryUpdateStateRole.Arn

  GetFloor:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.get_floor
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/locations/{id}/floor"}
      Role: !GetAtt BatchGetUpdateStateRole.Arn

  FreeTable:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.free_table
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/locations/{id}/tables/{table_id}/free"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  BlockTable:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.block_table
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/locations/{id}/tables/{table_id}/block"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  UnblockTable:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.unblock_table
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/locations/{id}/tables/{table_id}/unblock"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  BlockArea:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.block_area
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/locations/{id}/areas/block"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  UnblockArea:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.unblock_area
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/locations/{id}/areas/unblock"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  SeatWalkIn:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.seat_walk_in
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/locations/{id}/walk_ins"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  ListBookings:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.list_bookings
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/locations/{id}/bookings"}
      Role: !GetAtt BatchGetQueryUpdateStateRole.Arn

  GetBooking:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.get_booking
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/bookings/{id}"}
      Role: !GetAtt GetUpdateStateRole.Arn

  MoveBooking:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.move_booking
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/bookings/{id}/move"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  MarkBooking:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.mark_booking
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/bookings/{id}/mark"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  CompleteBooking:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.complete_booking
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/bookings/{id}/complete"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  ReopenBooking:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.reopen_booking
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/bookings/{id}/reopen"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  CancelWalkIn:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.cancel_walk_in
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/bookings/{id}/cancel"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  CreateReservation:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.create_reservation
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/locations/{id}/reservations"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  ListReservations:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.list_reservations
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/locations/{id}/reservations"}
      Role: !GetAtt BatchGetUpdateStateRole.Arn

  GetReservation:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.get_reservation
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/reservations/{id}"}
      Role: !GetAtt GetUpdateStateRole.Arn

  EditReservation:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.edit_reservation
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PATCH, Path: "/v1/reservations/{id}"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  SeatReservation:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.seat_reservation
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/reservations/{id}/seat"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  CancelReservation:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.cancel_reservation
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/reservations/{id}/cancel"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  MarkReservationNoShow:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.mark_reservation_no_show
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/reservations/{id}/no_show"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  GetDoor:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.get_door
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/public/locations/{id}"}
      Role: !GetAtt GetStateRole.Arn

  JoinAtDoor:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.join_at_door
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/public/locations/{id}/join"}
      Role: !GetAtt BatchGetPutUpdateStateRole.Arn

  GetOwnEntry:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.get_own_entry
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/w/{token}"}
      Role: !GetAtt BatchGetStateRole.Arn

  SayOnMyWay:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.say_on_my_way
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/w/{token}/on_my_way"}
      Role: !GetAtt BatchGetPutStateRole.Arn

  LeaveWaitlist:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist.leave_waitlist
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/w/{token}/leave"}
      Role: !GetAtt BatchGetPutStateRole.Arn

  SweepWaitlists:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist_jobs.sweep_waitlists
      Timeout: 300
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Events:
        EveryMinute:
          Type: Schedule
          Properties: {Schedule: "cron(* * * * ? *)"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${StateTable.Arn}/index/due

  Replies:
    Type: AWS::SNS::Topic
    Condition: HasWaitlist

  RepliesFromGuests:
    Type: AWS::SNS::TopicPolicy
    Condition: HasWaitlist
    Properties:
      Topics: [!Ref Replies]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: sms-voice.amazonaws.com}
            Action: sns:Publish
            Resource: !Ref Replies
            Condition: {StringEquals: {"aws:SourceAccount": !Ref AWS::AccountId}}

  UndeliveredReplies:
    Type: AWS::SQS::QueuePolicy
    Condition: HasWaitlist
    Properties:
      Queues: [!Ref DeadLetters]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: sns.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt DeadLetters.Arn
            Condition: {ArnEquals: {"aws:SourceArn": !Ref Replies}}

  HearReplies:
    Type: AWS::Serverless::Function
    Condition: HasWaitlist
    Properties:
      Handler: waitlist_jobs.hear_replies
      # No sweep can find a reply again, so one that fails is kept.
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt DeadLetters.Arn}
      Events:
        Reply:
          Type: SNS
          Properties:
            Topic: !Ref Replies
            RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: !GetAtt StateTable.Arn

  # ---- Agents ----

  ServeMcp:
    Type: AWS::Serverless::Function
    Condition: HasQueueOrWaitlist
    Properties:
      Handler: agents_mcp.serve_mcp
      Layers: [!Ref PaymentsLayer, !Ref McpLayer]
      Environment:
        Variables:
          STANCHION_PAID_QUEUE: !Ref PaidQueue
          STANCHION_WAITLIST: !Ref Waitlist
          EVM_RPC_URL: !Ref EvmRpcUrl
          SOLANA_RPC_URL: !Ref SolanaRpcUrl
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /mcp}
      Policies:
        - !Ref DenyKeyWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:UpdateItem]
              Resource: !GetAtt StateTable.Arn
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref SigningSecret
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource:
                - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${CdpKeySecret}-??????

  RefuseMcpStream:
    Type: AWS::Serverless::Function
    Condition: HasQueueOrWaitlist
    Properties:
      Handler: agents.refuse_mcp_stream
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /mcp}
      Role: !GetAtt LogsOnlyRole.Arn

  GetSkill:
    Type: AWS::Serverless::Function
    Condition: HasQueueOrWaitlist
    Properties:
      Handler: agents.get_skill
      Environment:
        Variables: {STANCHION_PAID_QUEUE: !Ref PaidQueue, STANCHION_WAITLIST: !Ref Waitlist}
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /skill.md}
      Role: !GetAtt BatchGetQueryStateRole.Arn

  GetLlmsTxt:
    Type: AWS::Serverless::Function
    Condition: HasQueueOrWaitlist
    Properties:
      Handler: agents.get_llms_txt
      Environment:
        Variables: {STANCHION_PAID_QUEUE: !Ref PaidQueue, STANCHION_WAITLIST: !Ref Waitlist}
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /llms.txt}
      Role: !GetAtt BatchGetQueryStateRole.Arn

  # ---- The outbox, texts and webhooks ----

  CreateSubscription:
    Type: AWS::Serverless::Function
    Properties:
      Handler: delivery.create_subscription
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/webhook_subscriptions}
      Role: !GetAtt GetQueryPutUpdateStateRole.Arn

  ListSubscriptions:
    Type: AWS::Serverless::Function
    Properties:
      Handler: delivery.list_subscriptions
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /v1/webhook_subscriptions}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:UpdateItem]
              Resource: !GetAtt StateTable.Arn

  ChangeSubscription:
    Type: AWS::Serverless::Function
    Properties:
      Handler: delivery.change_subscription
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PATCH, Path: "/v1/webhook_subscriptions/{id}"}
      Role: !GetAtt GetPutUpdateStateRole.Arn

  DeleteSubscription:
    Type: AWS::Serverless::Function
    Properties:
      Handler: delivery.delete_subscription
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/webhook_subscriptions/{id}"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:UpdateItem, dynamodb:DeleteItem]
              Resource: !GetAtt StateTable.Arn

  ListDeliveries:
    Type: AWS::Serverless::Function
    Properties:
      Handler: delivery.list_deliveries
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/webhook_subscriptions/{id}/deliveries"}
      Role: !GetAtt BatchGetQueryUpdateStateRole.Arn

  ReplayEvent:
    Type: AWS::Serverless::Function
    Properties:
      Handler: delivery.replay_event
      Events:
        Route:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/webhook_events/{id}/replay"}
      Role: !GetAtt GetQueryPutUpdateStateRole.Arn

  # Reading the stream is granted below. SAM's own DynamoDB event would grant it on every stream.
  OutboxStream:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref RelayOutbox
      EventSourceArn: !GetAtt StateTable.StreamArn
      StartingPosition: LATEST
      BatchSize: 100
      ParallelizationFactor: 5 # Workers read their items afresh, so order does not matter.
      # The sweep finds whatever is lost here, so a bad batch is soon dropped, and only noted.
      MaximumRetryAttempts: 1
      MaximumRecordAgeInSeconds: 60
      DestinationConfig: {OnFailure: {Destination: !GetAtt DeadLetters.Arn}}
      FilterCriteria:
        Filters:
          - Pattern: >-
              {"dynamodb": {"NewImage": {"due_kind": {"S": [
              "text", "notice", "notice#1", "notice#2", "notice#3", "refund",
              "delivery", "delivery#1", "delivery#2", "delivery#3",
              "delivery#4", "delivery#5", "delivery#6", "delivery#7", "callback"]}}}}

  RelayOutbox:
    Type: AWS::Serverless::Function
    Properties:
      Handler: delivery_jobs.relay_outbox
      MemorySize: 1024
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [lambda:InvokeFunction]
              Resource:
                - !GetAtt SendText.Arn
                - !GetAtt FanOutNotice.Arn
                - !GetAtt PayRefund.Arn
                - !GetAtt SendWebhook.Arn
                - !GetAtt SendCallback.Arn
            - Effect: Allow
              Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator]
              Resource: !GetAtt StateTable.StreamArn
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: !GetAtt DeadLetters.Arn
            # IAM has no narrower resource for this action. It shows streams' names, and no records.
            - Effect: Allow
              Action: [dynamodb:ListStreams]
              Resource: "*"

  SweepOutbox:
    Type: AWS::Serverless::Function
    Properties:
      Handler: delivery_jobs.sweep_outbox
      Timeout: 300
      MemorySize: 1769 # One whole core.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Events:
        EveryMinute:
          Type: Schedule
          Properties: {Schedule: "cron(* * * * ? *)"}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${StateTable.Arn}/index/due
            - Effect: Allow
              Action: [lambda:InvokeFunction]
              Resource:
                - !GetAtt SendText.Arn
                - !GetAtt FanOutNotice.Arn
                - !GetAtt PayRefund.Arn
                - !GetAtt SendWebhook.Arn
                - !GetAtt SendCallback.Arn

  SendText:
    Type: AWS::Serverless::Function
    Properties:
      Handler: delivery_jobs.send_text
      FunctionName: !Sub ${AWS::StackName}-send_text
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: !GetAtt StateTable.Arn
            # A phone number has no ARN, so this allows publishing to all but topics and endpoints.
            - Effect: Allow
              Action: [sns:Publish]
              NotResource: arn:*:sns:*:*:*
            # IAM has no narrower resource for this action.
            - Effect: Allow
              Action: [sns:CheckIfPhoneNumberIsOptedOut]
              Resource: "*"
            # SNS hands both calls to End User Messaging, as AmazonSNSFullAccess allows it to.
            - Effect: Allow
              Action: [sms-voice:SendTextMessage, sms-voice:DescribeOptedOutNumbers]
              Resource: "*"
              Condition: {StringEquals: {"aws:CalledViaLast": sns.amazonaws.com}}

  FanOutNotice:
    Type: AWS::Serverless::Function
    Properties:
      Handler: delivery_jobs.fan_out_notice
      FunctionName: !Sub ${AWS::StackName}-fan_out_notice
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Policies:
        - !Ref DenyProtectedWrites
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: !GetAtt StateTable.Arn

  SendWebhook:
    Type: AWS::Serverless::Function
    Properties:
      Handler: delivery_jobs.send_webhook
      ReservedConcurrentExecutions: !If [ReservesWebhooks, !Ref WebhookConcurrency, !Ref AWS::NoValue]
      FunctionName: !Sub ${AWS::StackName}-send_webhook
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Role: !GetAtt GetPutStateRole.Arn

  # ---- A custom domain, where CloudFront does not hold it ----

  Domain:
    Type: AWS::ApiGatewayV2::DomainName
    Condition: HasGatewayDomain
    # The rule tries CertificateArn's empty default, which DomainNeedsCertificate keeps from here.
    Metadata: {cfn-lint: {config: {ignore_checks: [W1030]}}}
    Properties:
      DomainName: !Ref DomainName
      DomainNameConfigurations:
        - {CertificateArn: !Ref CertificateArn, EndpointType: REGIONAL, SecurityPolicy: TLS_1_2}

  DomainMapping:
    Type: AWS::ApiGatewayV2::ApiMapping
    Condition: HasGatewayDomain
    Properties: {DomainName: !Ref Domain, ApiId: !Ref Api, Stage: !Ref Api.Stage}

  # ---- Operations ----

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600 # 14 days, the longest.
      SqsManagedSseEnabled: true

  Alarms:
    Type: AWS::SNS::Topic

  AlarmsByEmail:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref AlarmEmail}

  # The gateway's count includes time-outs, crashes and DynamoDB's throttles.
  RequestsFailing:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Requests are answered with 5xx. Search the log group for level "ERROR".
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 3
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  JobsFailing:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Background work keeps failing. Search the log group for level "ERROR".
      Namespace: Stanchion
      MetricName: JobFailures
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 3
      DatapointsToAlarm: 2
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  # For the whole region, which shares one quota. By function it would be a hundred alarms.
  FunctionsThrottled:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Lambda is throttling in this region. Raise its concurrency quota.
      Namespace: AWS/Lambda
      MetricName: Throttles
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  SweepStalled:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A sweep is not finishing. Look for a time-out, or a disabled schedule.
      Namespace: Stanchion
      MetricName: SweepsFinished
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: LessThanOrEqualToThreshold
      # Five runs of each sweep, less three. The outbox has one sweep, the waiting room three,
      # the paid queue two and the waitlist one.
      Threshold: !If
        - HasWaitingRoom
        - !If [HasPaidQueue, !If [HasWaitlist, 32, 27], !If [HasWaitlist, 22, 17]]
        - !If [HasPaidQueue, !If [HasWaitlist, 17, 12], !If [HasWaitlist, 7, 2]]
      EvaluationPeriods: 3
      TreatMissingData: breaching
      AlarmActions: [!Ref Alarms]

  OutboxStuck:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A text, webhook or refund is five minutes overdue. Check its worker.
      Namespace: Stanchion
      MetricName: OutboxAgeSeconds
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 300
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  RefundsFailed:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A refund could not be paid. Run `stanchion refunds`.
      Namespace: Stanchion
      MetricName: RefundsFailed
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  RefundsOwed:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A refund has no wallet to pay it. Run `stanchion refunds`.
      Namespace: Stanchion
      MetricName: RefundsOwed
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  PaymentsUndecided:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A payment could not be traced. Run `stanchion refunds`.
      Namespace: Stanchion
      MetricName: PaymentsUndecided
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  FacilitatorAccountRefusals:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: >-
        A facilitator refuses this stack's key, billing or rate, so payments and refunds wait.
        Search the log group for level "ERROR".
      Namespace: Stanchion
      MetricName: FacilitatorAccountRefusals
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  TurnstileKeyErrors:
    Type: AWS::CloudWatch::Alarm
    Condition: HasTurnstile
    Properties:
      AlarmDescription: A Turnstile secret key is missing or wrong. Run `stanchion doctor`.
      Namespace: Stanchion
      MetricName: TurnstileKeyErrors
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 60
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  DeadLettersWaiting:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A guest's reply or a stream batch failed. Read the dead-letter queue.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  Overview:
    Type: AWS::CloudWatch::Dashboard
    Condition: HasDashboard
    Properties:
      DashboardName: !Sub ${AWS::StackName}-${AWS::Region} # The regions share one set of names.
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Requests", "region": "${AWS::Region}", "stat": "Sum", "period": 60,
            "metrics": [
              ["AWS/ApiGateway", "Count", "ApiId", "${Api}"],
              ["AWS/ApiGateway", "4xx", "ApiId", "${Api}"],
              ["AWS/ApiGateway", "5xx", "ApiId", "${Api}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Latency, 99th percentile", "region": "${AWS::Region}", "stat": "p99", "period": 60,
            "metrics": [
              ["AWS/ApiGateway", "Latency", "ApiId", "${Api}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Failures", "region": "${AWS::Region}", "stat": "Sum", "period": 60,
            "metrics": [
              ["Stanchion", "ServerErrors", "service", "${AWS::StackName}"],
              ["Stanchion", "BusyAnswers", "service", "${AWS::StackName}"],
              ["Stanchion", "JobFailures", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Lambda concurrency, whole region", "region": "${AWS::Region}", "stat": "Maximum", "period": 60,
            "metrics": [
              ["AWS/Lambda", "ConcurrentExecutions"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Throttles", "region": "${AWS::Region}", "stat": "Sum", "period": 60,
            "metrics": [
              ["AWS/Lambda", "Throttles"],
              ["AWS/DynamoDB", "ReadThrottleEvents", "TableName", "${CrowdTable}"],
              ["AWS/DynamoDB", "WriteThrottleEvents", "TableName", "${CrowdTable}"],
              ["AWS/DynamoDB", "ReadThrottleEvents", "TableName", "${StateTable}"],
              ["AWS/DynamoDB", "WriteThrottleEvents", "TableName", "${StateTable}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Sweeps", "region": "${AWS::Region}", "stat": "Sum", "period": 60,
            "metrics": [
              ["Stanchion", "SweepsFinished", "service", "${AWS::StackName}"],
              ["Stanchion", "OutboxSwept", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Oldest item in the outbox", "region": "${AWS::Region}", "stat": "Maximum", "period": 60,
            "metrics": [
              ["Stanchion", "OutboxAgeSeconds", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Texts and webhooks", "region": "${AWS::Region}", "stat": "Sum", "period": 60,
            "metrics": [
              ["Stanchion", "TextsAccepted", "service", "${AWS::StackName}"],
              ["Stanchion", "TextsFailed", "service", "${AWS::StackName}"],
              ["Stanchion", "TextsUnknown", "service", "${AWS::StackName}"],
              ["Stanchion", "WebhooksDelivered", "service", "${AWS::StackName}"],
              ["Stanchion", "WebhooksFailed", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Money", "region": "${AWS::Region}", "stat": "Sum", "period": 60,
            "metrics": [
              ["Stanchion", "RefundsPaid", "service", "${AWS::StackName}"],
              ["Stanchion", "RefundsOwed", "service", "${AWS::StackName}"],
              ["Stanchion", "RefundsFailed", "service", "${AWS::StackName}"],
              ["Stanchion", "FacilitatorAccountRefusals", "service", "${AWS::StackName}"],
              ["Stanchion", "PaymentsUndecided", "service", "${AWS::StackName}"]]}}]}

Outputs:
  Url:
    Description: The base URL of every route.
    Value: !If
      - HasDomain
      - !Sub https://${DomainName}
      - !If
        - HasCloudFront
        - !Sub https://${Distribution.DomainName}
        - !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
  DistributionName:
    Condition: HasCloudFront
    Description: Point DomainName at this.
    Value: !GetAtt Distribution.DomainName
  RepliesTopic:
    Condition: HasWaitlist
    Description: Point each sending number's two-way SMS at this topic.
    Value: !Ref Replies
  AlarmsTopic:
    Description: Subscribe to this topic to hear the alarms.
    Value: !Ref Alarms
  DeadLetterQueue:
    Description: Guests' replies that could not be handled, and notes of dropped stream batches.
    Value: !Ref DeadLetters
  DomainTarget:
    Condition: HasGatewayDomain
    Description: Point DomainName at this, with a CNAME or an alias record.
    Value: !GetAtt Domain.RegionalDomainName
