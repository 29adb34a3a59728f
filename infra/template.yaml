AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: duocthu, a cited assistant for the Vietnamese national drug formulary. Deploy it with infra/deploy.

Parameters:
  AlarmEmail:
    Description: Who is told when answers get worse
    Type: String
    AllowedPattern: "[^@ ]+@[^@ ]+"
  Architecture: {Type: String, Default: arm64, AllowedValues: [arm64, x86_64]}
  ModelId:
    Description: A plain Bedrock model id, or empty for quoted answers alone
    Type: String
    Default: anthropic.claude-sonnet-5
    AllowedPattern: "^$|^(?!(global|apac|us|us-gov|eu|jp|au|ca|in)[.])[a-z0-9-]+[.][a-z0-9.:-]+$"
    ConstraintDescription: must be a plain model id; CrossRegion chooses an inference profile
  JudgeModelId:
    Description: The model that judges claims, if it is another
    Type: String
    Default: ""
    AllowedPattern: "^$|^(?!(global|apac|us|us-gov|eu|jp|au|ca|in)[.])[a-z0-9-]+[.][a-z0-9.:-]+$"
    ConstraintDescription: must be a plain model id; CrossRegion chooses an inference profile
  CrossRegion:
    Description: Lets Bedrock send questions to the other regions of this geography
    Type: String
    Default: none
    AllowedValues: [none, apac, jp, au, eu, us, global]
  ModelJson: {Type: String, Default: prompt, AllowedValues: [prompt, schema, tool]}
  ModelEffort: {Description: Empty chooses by the model, Type: String, Default: "", AllowedValues: ["", none, low, medium, high]}
  ModelCache: {Description: Empty chooses by the model, Type: String, Default: "", AllowedValues: ["", "true", "false"]}
  JudgeVote: {Type: String, Default: majority, AllowedValues: [majority, any]}
  ChatTimeoutSeconds:
    Description: The chat function's timeout, and so the budget of a turn
    Type: Number
    Default: 40
    MinValue: 20
    MaxValue: 120
  DailyModelTurns: {Description: "For each caller, by UTC day", Type: Number, Default: 200, MinValue: 0}
  TurnsPerSecond: {Description: For all callers together, Type: Number, Default: 5, MinValue: 1}
  ConversationHours: {Type: Number, Default: 24, MinValue: 1, MaxValue: 8760}
  QdrantUrl:
    Description: Qdrant's gRPC address, or empty for search by words alone
    Type: String
    Default: ""
    AllowedPattern: "^$|^https://.+"
  QdrantKeySecretArn:
    Description: The Secrets Manager secret whose whole text is Qdrant's API key
    Type: String
    Default: ""
    AllowedPattern: "^$|^arn:[a-z-]+:secretsmanager:[^*]+$"
  EmbeddingModelId: {Type: String, Default: cohere.embed-multilingual-v3, AllowedPattern: "cohere[.]embed[a-z0-9.:-]+"}
  MinSimilarity: {Type: Number, Default: 0.5, MinValue: 0, MaxValue: 1}
  EvalSchedule: {Description: In UTC, Type: String, Default: "cron(0 19 ? * SUN,WED *)"}
  EvalSilenceDays:
    Description: Days without a finished eval that raise an alarm; more than the schedule's longest gap
    Type: Number
    Default: 5
    MinValue: 1
    MaxValue: 7
  EvalMinRight: {Description: The share of cases that must be right, Type: Number, Default: 0.95, MinValue: 0, MaxValue: 1}
  LogRetentionDays: {Type: Number, Default: 30, AllowedValues: [1, 7, 14, 30, 60, 90, 180, 365, 731]}
  LogQuestions: {Description: Puts patients' facts in the logs, Type: String, Default: "false", AllowedValues: ["true", "false"]}

Conditions:
  HasModel: !Not [!Equals [!Ref ModelId, ""]]
  HasJudge: !And [!Condition HasModel, !Not [!Equals [!Ref JudgeModelId, ""]]]
  CrossesRegions: !Not [!Equals [!Ref CrossRegion, none]]
  HasQdrant: !Not [!Equals [!Ref QdrantUrl, ""]]
  HasQdrantKey: !And [!Condition HasQdrant, !Not [!Equals [!Ref QdrantKeySecretArn, ""]]]
  CallsServices: !Or [!Condition HasModel, !Condition HasQdrant]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [!Ref Architecture]
    MemorySize: 256
    Layers: [!Ref Pack]
    Environment:
      # Set once, so that the eval tests what the chat function runs. An empty variable counts as unset.
      Variables:
        DUOCTHU_PACK: /opt/formulary.pack
        DUOCTHU_MODEL: !If
          - HasModel
          - !If [CrossesRegions, !Sub "bedrock:${CrossRegion}.${ModelId}", !Sub "bedrock:${ModelId}"]
          - ""
        DUOCTHU_JUDGE_MODEL: !If
          - HasJudge
          - !If [CrossesRegions, !Sub "bedrock:${CrossRegion}.${JudgeModelId}", !Sub "bedrock:${JudgeModelId}"]
          - ""
        DUOCTHU_ALLOW_CROSS_REGION: !If [CrossesRegions, "true", "false"]
        DUOCTHU_MODEL_JSON: !Ref ModelJson
        DUOCTHU_MODEL_EFFORT: !Ref ModelEffort
        DUOCTHU_MODEL_CACHE: !Ref ModelCache
        DUOCTHU_JUDGE_VOTE: !Ref JudgeVote
        DUOCTHU_BUDGET_MS: !Sub ${ChatTimeoutSeconds}000
        DUOCTHU_QDRANT_URL: !Ref QdrantUrl
        DUOCTHU_QDRANT_KEY_SECRET: !Ref QdrantKeySecretArn
        DUOCTHU_EMBEDDING_MODEL: !Sub bedrock:${EmbeddingModelId}
        DUOCTHU_MIN_SIMILARITY: !Ref MinSimilarity
        DUOCTHU_METRICS_NAMESPACE: !Sub duocthu/${AWS::StackName}

Resources:
  Pack:
    Type: AWS::Serverless::LayerVersion
    Properties:
      LayerName: !Sub ${AWS::StackName}-pack
      Description: The formulary, and the operator's golden cases
      ContentUri: ../target/lambda/pack
      RetentionPolicy: Delete

  # The API

  Api:
    Type: AWS::Serverless::Api
    Properties:
      Name: !Ref AWS::StackName
      StageName: live
      OpenApiVersion: 3.0.1
      # An edge-optimised API cuts an idle stream at 30 s.
      EndpointConfiguration: {Type: REGIONAL}
      MinimumCompressionSize: 2048
      Auth:
        DefaultAuthorizer: SignIn
        Authorizers:
          SignIn: {UserPoolArn: !GetAtt Users.Arn, AuthorizationScopes: [duocthu/ask]}
      # As a function's variables, these would close a cycle: function, app client, API, function.
      Variables:
        signInDomain: !Sub https://${SignInDomain}.auth.${AWS::Region}.amazoncognito.com
        signInClient: !Ref PageClient
        signInScope: duocthu/ask
      MethodSettings:
        - {ResourcePath: "/*", HttpMethod: "*", ThrottlingRateLimit: 50, ThrottlingBurstLimit: 100}
        - {ResourcePath: /~1v1~1chat, HttpMethod: POST, ThrottlingRateLimit: !Ref TurnsPerSecond, ThrottlingBurstLimit: 20}
      GatewayResponses:
        UNAUTHORIZED:
          StatusCode: 401
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: '{"type": "about:blank", "title": "Unauthorized", "status": 401, "detail": "Sign in again."}'
        MISSING_AUTHENTICATION_TOKEN:
          StatusCode: 404
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: '{"type": "about:blank", "title": "Not Found", "status": 404, "detail": "There is no such route."}'
        THROTTLED:
          StatusCode: 429
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: '{"type": "about:blank", "title": "Too Many Requests", "status": 429, "detail": "Try again in a moment."}'
        INTEGRATION_TIMEOUT:
          StatusCode: 504
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: '{"type": "about:blank", "title": "Gateway Timeout", "status": 504, "detail": "No reply came in time. Ask again."}'
        DEFAULT_4XX:
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: '{"type": "about:blank", "title": "Refused", "detail": "The gateway refused the request."}'
        DEFAULT_5XX:
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: '{"type": "about:blank", "title": "Unavailable", "detail": "The service failed. Ask again."}'

  # Sign-in

  Users:
    Type: AWS::Cognito::UserPool
    Properties:
      UserPoolTier: LITE
      AdminCreateUserConfig: {AllowAdminCreateUserOnly: true}
      UsernameAttributes: [email]
      UsernameConfiguration: {CaseSensitive: false}
      AutoVerifiedAttributes: [email]
      AccountRecoverySetting: {RecoveryMechanisms: [{Name: verified_email, Priority: 1}]}
      Policies: {PasswordPolicy: {MinimumLength: 12}}

  SignInDomain:
    Type: AWS::Cognito::UserPoolDomain
    Properties:
      UserPoolId: !Ref Users
      # It must be unique in the region, as the end of the stack's id is.
      Domain: !Join ["-", [duocthu, !Select [4, !Split ["-", !Select [2, !Split ["/", !Ref AWS::StackId]]]]]]

  Scopes:
    Type: AWS::Cognito::UserPoolResourceServer
    Properties:
      UserPoolId: !Ref Users
      Identifier: duocthu
      Name: duocthu
      Scopes: [{ScopeName: ask, ScopeDescription: Ask the formulary}]

  PageClient:
    Type: AWS::Cognito::UserPoolClient
    DependsOn: Scopes
    Properties:
      UserPoolId: !Ref Users
      GenerateSecret: false
      SupportedIdentityProviders: [COGNITO]
      AllowedOAuthFlowsUserPoolClient: true
      AllowedOAuthFlows: [code]
      AllowedOAuthScopes: [openid, duocthu/ask]
      ExplicitAuthFlows: [ALLOW_REFRESH_TOKEN_AUTH]
      PreventUserExistenceErrors: ENABLED
      RefreshTokenValidity: 12
      TokenValidityUnits: {RefreshToken: hours}
      CallbackURLs: [!Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live/"]
      LogoutURLs: [!Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live/"]

  ProgramClient:
    Type: AWS::Cognito::UserPoolClient
    DependsOn: Scopes
    Properties:
      UserPoolId: !Ref Users
      GenerateSecret: true
      AllowedOAuthFlowsUserPoolClient: true
      AllowedOAuthFlows: [client_credentials]
      AllowedOAuthScopes: [duocthu/ask]
      ExplicitAuthFlows: [ALLOW_REFRESH_TOKEN_AUTH]

  # Chat. The function's output is in the streaming format, so every route to it must stream.

  ChatFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: ../target/lambda/chat
      Timeout: !Ref ChatTimeoutSeconds
      Role: !GetAtt ChatRole.Arn
      LoggingConfig: {LogGroup: !Ref ChatLogs}
      Environment:
        Variables:
          DUOCTHU_TABLE: !Ref Conversations
          DUOCTHU_TTL_HOURS: !Ref ConversationHours
          DUOCTHU_DAILY_MODEL_TURNS: !Ref DailyModelTurns
          DUOCTHU_IMAGE_BUCKET: !Ref Images
          DUOCTHU_LOG_QUESTIONS: !Ref LogQuestions
          DUOCTHU_REQUIRE_CALLER: "true"
      # The gateway waits for the longest timeout allowed, since SAM deploys no new stage when only a parameter changes.
      Events:
        Turn:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: post, Path: /v1/chat, ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 125000}
        Review:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: post, Path: /v1/review, ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 125000}
        Forget:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: delete, Path: "/v1/conversations/{id}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 125000}
        PageImage:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: get, Path: "/v1/pages/{n}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 125000}
        Crop:
          Type: Api
          Properties:
            {RestApiId: !Ref Api, Method: get, Path: "/v1/crops/{id}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 125000}

  ChatLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  ChatRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!If [CallsServices, !Ref ServicesPolicy, !Ref AWS::NoValue]]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: ["logs:CreateLogStream", "logs:PutLogEvents"], Resource: !GetAtt ChatLogs.Arn}
              - Effect: Allow
                Action: ["dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:UpdateItem", "dynamodb:DeleteItem", "dynamodb:Query"]
                Resource: !GetAtt Conversations.Arn
              - {Effect: Allow, Action: "s3:GetObject", Resource: !Sub "${Images.Arn}/*"}
              # Without it, S3 answers 403 for a missing key.
              - {Effect: Allow, Action: "s3:ListBucket", Resource: !GetAtt Images.Arn}

  ServicesPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: CallsServices
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - !If
            - HasModel
            - Effect: Allow
              Action: bedrock:InvokeModel
              Resource: !If
                - CrossesRegions
                - - !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/${ModelId}
                  - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${CrossRegion}.${ModelId}
                - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${ModelId}
            - !Ref AWS::NoValue
          - !If
            - HasJudge
            - Effect: Allow
              Action: bedrock:InvokeModel
              Resource: !If
                - CrossesRegions
                - - !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/${JudgeModelId}
                  - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${CrossRegion}.${JudgeModelId}
                - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${JudgeModelId}
            - !Ref AWS::NoValue
          - !If
            - HasQdrant
            - Effect: Allow
              Action: bedrock:InvokeModel
              Resource: !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${EmbeddingModelId}
            - !Ref AWS::NoValue
          - !If
            - HasQdrantKey
            - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: !Ref QdrantKeySecretArn}
            - !Ref AWS::NoValue

  Conversations:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires_at, Enabled: true}

  Images:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}

  # Lookups and the page

  AutocompleteFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: ../target/lambda/autocomplete
      Timeout: 10
      Role: !GetAtt AutocompleteRole.Arn
      LoggingConfig: {LogGroup: !Ref AutocompleteLogs}
      Events:
        Page:
          Type: Api
          Properties: {RestApiId: !Ref Api, Method: get, Path: /, Auth: {Authorizer: NONE, AuthorizationScopes: []}}
        Health:
          Type: Api
          Properties: {RestApiId: !Ref Api, Method: get, Path: /v1/health, Auth: {Authorizer: NONE, AuthorizationScopes: []}}
        Suggest:
          Type: Api
          Properties: {RestApiId: !Ref Api, Method: get, Path: /v1/autocomplete}
        Drug:
          Type: Api
          Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/drugs/{id}"}
        Description:
          Type: Api
          Properties: {RestApiId: !Ref Api, Method: get, Path: /v1/openapi.json}

  AutocompleteLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  AutocompleteRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: ["logs:CreateLogStream", "logs:PutLogEvents"], Resource: !GetAtt AutocompleteLogs.Arn}

  # The scheduled eval

  EvalFunction:
    Type: AWS::Serverless::Function
    Properties:
      # Named, so that its role can let it invoke itself without a cycle.
      FunctionName: !Sub ${AWS::StackName}-eval
      CodeUri: ../target/lambda/eval
      Timeout: 900
      Role: !GetAtt EvalRole.Arn
      LoggingConfig: {LogGroup: !Ref EvalLogs}
      EventInvokeConfig: {MaximumRetryAttempts: 0}
      Environment:
        Variables:
          DUOCTHU_EVAL_BUCKET: !Ref Reports
          DUOCTHU_EVAL_CASES: /opt/cases
          DUOCTHU_EVAL_MIN_RIGHT: !Ref EvalMinRight
      Events:
        Schedule:
          Type: Schedule
          Properties: {Schedule: !Ref EvalSchedule}

  EvalLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  EvalRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!If [CallsServices, !Ref ServicesPolicy, !Ref AWS::NoValue]]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: ["logs:CreateLogStream", "logs:PutLogEvents"], Resource: !GetAtt EvalLogs.Arn}
              - {Effect: Allow, Action: ["s3:GetObject", "s3:PutObject"], Resource: !Sub "${Reports.Arn}/*"}
              - {Effect: Allow, Action: "s3:ListBucket", Resource: !GetAtt Reports.Arn}
              - Effect: Allow
                Action: lambda:InvokeFunction
                Resource: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-eval

  Reports:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}

  # Alarms and the dashboard

  AlarmTopic:
    Type: AWS::SNS::Topic
    Properties:
      Subscription: [{Protocol: email, Endpoint: !Ref AlarmEmail}]

  WrongAnswersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: "The golden set got a wrong answer. Read reports/latest.txt in the reports bucket.",
       Namespace: !Sub "duocthu/${AWS::StackName}", MetricName: EvalWrong,
       Statistic: Maximum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanOrEqualToThreshold, Threshold: 1,
       TreatMissingData: ignore, AlarmActions: [!Ref AlarmTopic]}

  EvalFailedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: "The golden set had a wrong answer, too few right, or over half skipped.",
       Namespace: !Sub "duocthu/${AWS::StackName}", MetricName: EvalFailed,
       Statistic: Maximum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanOrEqualToThreshold, Threshold: 1,
       TreatMissingData: ignore, AlarmActions: [!Ref AlarmTopic]}

  EvalSilentAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: "No eval has finished for days. Read the eval function's log.",
       Namespace: !Sub "duocthu/${AWS::StackName}", MetricName: EvalRuns,
       Statistic: Sum, Period: 86400, EvaluationPeriods: !Ref EvalSilenceDays, ComparisonOperator: LessThanThreshold, Threshold: 1,
       TreatMissingData: breaching, AlarmActions: [!Ref AlarmTopic]}

  ProviderFaultsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: "Turns abstain because the model fails or is too slow. Run duocthu doctor.",
       Namespace: !Sub "duocthu/${AWS::StackName}", MetricName: ProviderFaults,
       Statistic: Sum, Period: 900, EvaluationPeriods: 1, ComparisonOperator: GreaterThanOrEqualToThreshold, Threshold: 3,
       TreatMissingData: notBreaching, AlarmActions: [!Ref AlarmTopic]}

  StoreFaultsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: "Turns can't reach the table, so conversations are forgotten.",
       Namespace: !Sub "duocthu/${AWS::StackName}", MetricName: StoreFaults,
       Statistic: Sum, Period: 900, EvaluationPeriods: 1, ComparisonOperator: GreaterThanOrEqualToThreshold, Threshold: 3,
       TreatMissingData: notBreaching, AlarmActions: [!Ref AlarmTopic]}

  SearchFaultsAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasQdrant
    Properties:
      {AlarmDescription: "Qdrant is down, slow, or built from another pack. Run duocthu doctor.",
       Namespace: !Sub "duocthu/${AWS::StackName}", MetricName: SearchFaults,
       Statistic: Sum, Period: 900, EvaluationPeriods: 1, ComparisonOperator: GreaterThanOrEqualToThreshold, Threshold: 3,
       TreatMissingData: notBreaching, AlarmActions: [!Ref AlarmTopic]}

  GatewayErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: "Requests end in a 5xx. Read the chat and autocomplete functions' logs.",
       Namespace: AWS/ApiGateway, MetricName: 5XXError, Dimensions: [{Name: ApiName, Value: !Ref "AWS::StackName"}],
       Statistic: Sum, Period: 900, EvaluationPeriods: 1, ComparisonOperator: GreaterThanOrEqualToThreshold, Threshold: 3,
       TreatMissingData: notBreaching, AlarmActions: [!Ref AlarmTopic]}

  # A stream that breaks off has sent its 200 already, so the gateway counts no 5xx.
  ChatErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: "The chat function crashed or timed out. Read its log.",
       Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref ChatFunction}],
       Statistic: Sum, Period: 900, EvaluationPeriods: 1, ComparisonOperator: GreaterThanOrEqualToThreshold, Threshold: 1,
       TreatMissingData: notBreaching, AlarmActions: [!Ref AlarmTopic]}

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"start": "-P7D", "widgets": [
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Turns by decision and reason", "region": "${AWS::Region}", "stat": "Sum", "period": 3600,
            "metrics": [[{"expression": "SEARCH('{\"duocthu/${AWS::StackName}\",Decision,Reason} MetricName=\"Turns\"', 'Sum', 3600)", "id": "found"}]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Time of a turn and its stages (ms, p95)", "region": "${AWS::Region}", "stat": "p95", "period": 3600,
            "metrics": [["duocthu/${AWS::StackName}", "TurnTime"], [".", "UnderstandingTime"], [".", "RetrievingTime"], [".", "WritingTime"], [".", "VerifyingTime"], [".", "RepairingTime"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Faults", "region": "${AWS::Region}", "stat": "Sum", "period": 3600,
            "metrics": [["duocthu/${AWS::StackName}", "ProviderFaults"], [".", "StoreFaults"], [".", "SearchFaults"], [".", "PackFaults"], [".", "CappedTurns"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Rejected generations by reason", "region": "${AWS::Region}", "stat": "Sum", "period": 3600,
            "metrics": [[{"expression": "SEARCH('{\"duocthu/${AWS::StackName}\",Reason} MetricName=\"RejectedGenerations\"', 'Sum', 3600)", "id": "found"}]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Work", "region": "${AWS::Region}", "stat": "Sum", "period": 3600,
            "metrics": [["duocthu/${AWS::StackName}", "Turns"], [".", "ModelCalls"], [".", "Repairs"], [".", "Refinements"], [".", "InheritedFollowUps"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Tokens", "region": "${AWS::Region}", "stat": "Sum", "period": 3600,
            "metrics": [["duocthu/${AWS::StackName}", "InputTokens"], [".", "OutputTokens"], [".", "EvalTokens"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Golden set", "region": "${AWS::Region}", "stat": "Maximum", "period": 3600,
            "metrics": [["duocthu/${AWS::StackName}", "EvalRight"], [".", "EvalOff"], [".", "EvalWithheld"], [".", "EvalWrong"], [".", "EvalSkipped"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Gateway", "region": "${AWS::Region}", "stat": "Sum", "period": 3600,
            "metrics": [["AWS/ApiGateway", "Count", "ApiName", "${AWS::StackName}"], [".", "4XXError", ".", "."], [".", "5XXError", ".", "."]]}}
        ]}

Outputs:
  Url: {Value: !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live/"}
  UserPool: {Value: !Ref Users}
  ProgramClient: {Value: !Ref ProgramClient}
  TokenUrl: {Value: !Sub "https://${SignInDomain}.auth.${AWS::Region}.amazoncognito.com/oauth2/token"}
  Table: {Value: !Ref Conversations}
  ImageBucket: {Value: !Ref Images}
  ReportBucket: {Value: !Ref Reports}
  Dashboard: {Value: !Ref Dashboard}
