# The pods that operators make of their resources. docs/operators.md explains each key, and a user's own file has the
# same form. The paths are those of each project's CRD, and the defaults are from its source, as of August 2026.
apiVersion: nodefit/v1
kind: WorkloadKinds
kinds:
  - matches: [argoproj.io/Rollout]
    pods:
      - as: Deployment
        replicas: $spec.replicas
        template: $spec.template
        workloadRef: $spec.workloadRef
        controller:
          - when: $spec.strategy.canary
            strategy:
              rollingUpdate:
                maxSurge: $spec.strategy.canary.maxSurge
                maxUnavailable: $spec.strategy.canary.maxUnavailable
          - when: $spec.strategy.blueGreen
            strategy: {rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}}
        note: an update may run a second set of pods for a while, and analysis may run Jobs

  - matches: [apps.openshift.io/DeploymentConfig, /DeploymentConfig]
    pods:
      - replicas: $spec.replicas
        template: $spec.template
        labels: [{deploymentconfig: $name}]
        note: each deployment also runs a deployer pod and any hooks for a while

  - matches: [serving.knative.dev/Service, serving.knative.dev/Configuration]
    pods:
      - as: Deployment
        each: $spec.template
        atLeast:
          - $each.metadata.annotations.autoscaling.knative.dev/min-scale
          - $each.metadata.annotations.autoscaling.knative.dev/minScale
          - $each.metadata.annotations.autoscaling.knative.dev/initial-scale
          - $each.metadata.annotations.autoscaling.knative.dev/initialScale
        autoscaleTo: >-
          $each.metadata.annotations.autoscaling.knative.dev/max-scale |
          $each.metadata.annotations.autoscaling.knative.dev/maxScale
        template: $each
        labels: [{serving.knative.dev/service: $name}]
        pod: [containers: [{name: queue-proxy, resources: {requests: {cpu: 25m}}}]]
        note: it scales with traffic, and Knative's own settings may change its requests and queue-proxy's 25m of CPU

  - matches: [monitoring.coreos.com/Prometheus]
    pods:
      - &prometheus
        as: StatefulSet
        replicas: $spec.replicas
        times: [$spec.shards]
        placement: $spec
        labels:
          - $spec.podMetadata.labels
          - {app.kubernetes.io/name: prometheus, prometheus: $name, operator.prometheus.io/name: $name}
          - &monitoring-labels {app.kubernetes.io/instance: $name, app.kubernetes.io/managed-by: prometheus-operator}
        pod:
          - containers: [{name: prometheus, resources: $spec.resources}]
          - &reloader
            containers:
              - {name: config-reloader, resources: {requests: {cpu: 10m, memory: 50Mi}, limits: {cpu: 10m, memory: 50Mi}}}
          - {when: $spec.thanos, containers: [{name: thanos-sidecar, resources: $spec.thanos.resources}]}
          - &own-containers {containers: $spec.containers, initContainers: $spec.initContainers, volumes: $spec.volumes}
        controller: [podManagementPolicy: $spec.podManagementPolicy | Parallel]
        claims: [{when: $spec.storage.volumeClaimTemplate, name: db, spec: $spec.storage.volumeClaimTemplate.spec}]
        note: the config reloader is counted at 10m and 50Mi, which the operator's flags may change

  - matches: [monitoring.coreos.com/Alertmanager]
    pods:
      - <<: *prometheus
        times: []
        labels:
          - $spec.podMetadata.labels
          - {app.kubernetes.io/name: alertmanager, alertmanager: $name}
          - *monitoring-labels
        pod:
          - containers: [{name: alertmanager, resources: {requests: {memory: 200Mi}}}]
          - containers: [{name: alertmanager, resources: $spec.resources}]
          - *reloader
          - *own-containers

  - matches: [monitoring.coreos.com/ThanosRuler]
    pods:
      - <<: *prometheus
        times: []
        labels:
          - $spec.podMetadata.labels
          - {app.kubernetes.io/name: thanos-ruler, thanos-ruler: $name}
          - *monitoring-labels
        pod: [containers: [{name: thanos-ruler, resources: $spec.resources}], *reloader, *own-containers]

  - matches: [postgresql.cnpg.io/Cluster]
    pods:
      - replicas: $spec.instances
        labels: [$spec.inheritedMetadata.labels, {cnpg.io/cluster: $name, cnpg.io/podRole: instance}]
        pod:
          - containers: [{name: postgres, resources: $spec.resources}]
            nodeSelector: $spec.affinity.nodeSelector
            tolerations: $spec.affinity.tolerations
            topologySpreadConstraints: $spec.topologySpreadConstraints
            priorityClassName: $spec.priorityClassName
            schedulerName: $spec.schedulerName
            affinity:
              nodeAffinity: $spec.affinity.nodeAffinity
              podAffinity: $spec.affinity.additionalPodAffinity
              podAntiAffinity: $spec.affinity.additionalPodAntiAffinity
          - when: [$spec.affinity.podAntiAffinityType = required, $spec.affinity.enablePodAntiAffinity | true]
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - topologyKey: $spec.affinity.topologyKey | kubernetes.io/hostname
                    labelSelector: {matchLabels: {cnpg.io/cluster: $name, cnpg.io/podRole: instance}}
        claims:
          - {each: $spec.storage, name: data, size: $each.size, class: $each.storageClass, spec: $each.pvcTemplate}
          - {each: $spec.walStorage, name: wal, size: $each.size, class: $each.storageClass, spec: $each.pvcTemplate}
          - each: $spec.tablespaces.*
            name: tbs- + $each.name
            size: $each.storage.size
            class: $each.storage.storageClass
            spec: $each.storage.pvcTemplate
        note: plugins may add sidecars, and a Job of the same size sets each instance up before it starts

  - matches: [postgresql.cnpg.io/Pooler]
    pods:
      - as: Deployment
        replicas: $spec.instances
        template: $spec.template
        labels: [cnpg.io/poolerName: $name]
        pod: [containers: [name: pgbouncer]]

  - matches: [kafka.strimzi.io/KafkaNodePool]
    related: {kind: Kafka, name: $object.metadata.labels.strimzi.io/cluster}
    pods:
      - replicas: $spec.replicas
        placement: $spec.template.pod | $related.spec.kafka.template.pod
        labels:
          - $spec.template.pod.metadata.labels | $related.spec.kafka.template.pod.metadata.labels
          - strimzi.io/cluster: $object.metadata.labels.strimzi.io/cluster
            strimzi.io/name: $object.metadata.labels.strimzi.io/cluster + -kafka
            strimzi.io/pool-name: $name
            strimzi.io/kind: Kafka
            strimzi.io/component-type: kafka
            app.kubernetes.io/name: kafka
        pod: [containers: [{name: kafka, resources: $spec.resources | $related.spec.kafka.resources}]]
        claims:
          - &strimzi-claim
            each: $spec.storage.volumes.* | $spec.storage
            when: $each.type = persistent-claim
            name: data- + $each.id | data
            size: $each.size
            class: $each.class
        note: with rack awareness, its pods need nodes that have the rack's label

  - matches: [kafka.strimzi.io/Kafka]
    related: {kind: KafkaNodePool, label: strimzi.io/cluster}
    pods:
      - &strimzi-part
        # Before node pools, the brokers' count was here.
        each: $spec.kafka
        when: $each.replicas
        unless: $related
        name: kafka
        replicas: $each.replicas
        placement: $each.template.pod
        labels:
          - $each.template.pod.metadata.labels
          - {strimzi.io/cluster: $name, strimzi.io/name: $name + - + $key, strimzi.io/kind: Kafka}
          - {strimzi.io/component-type: $key, app.kubernetes.io/name: $key}
        pod: [containers: [{name: $key, resources: $each.resources}]]
        claims: [{<<: *strimzi-claim, each: $each.storage.volumes.* | $each.storage}]
      - {<<: *strimzi-part, each: $spec.zookeeper, name: zookeeper, unless: []}
      - {<<: *strimzi-part, each: $spec.cruiseControl, name: cruise-control, when: [], unless: []}
      - {<<: *strimzi-part, each: $spec.kafkaExporter, name: kafka-exporter, when: [], unless: []}
      - each: $spec.entityOperator
        name: entity-operator
        placement: $each.template.pod
        when: $each.topicOperator | $each.userOperator
        pod:
          - {when: $each.topicOperator, containers: [{name: topic-operator, resources: $each.topicOperator.resources}]}
          - {when: $each.userOperator, containers: [{name: user-operator, resources: $each.userOperator.resources}]}
      - name: kafka
        unless: $spec.kafka.replicas | $related
        guess: true
        pod: [containers: [{name: kafka, resources: $spec.kafka.resources}]]
        note: its brokers are in KafkaNodePool objects, and the input has none

  - matches: [kafka.strimzi.io/KafkaConnect]
    pods:
      - &strimzi-service
        replicas: $spec.replicas | 3
        placement: $spec.template.pod
        labels:
          - $spec.template.pod.metadata.labels
          - {strimzi.io/cluster: $name, strimzi.io/kind: $object.kind, strimzi.io/name: $name + -connect}
        pod: [containers: [{name: main, resources: $spec.resources}]]

  - matches: [kafka.strimzi.io/KafkaMirrorMaker2]
    pods:
      - <<: *strimzi-service
        labels:
          - $spec.template.pod.metadata.labels
          - {strimzi.io/cluster: $name, strimzi.io/kind: $object.kind, strimzi.io/name: $name + -mirrormaker2}

  - matches: [kafka.strimzi.io/KafkaBridge]
    pods:
      - <<: *strimzi-service
        replicas: $spec.replicas
        labels:
          - $spec.template.pod.metadata.labels
          - {strimzi.io/cluster: $name, strimzi.io/kind: $object.kind, strimzi.io/name: $name + -bridge}

  - matches: [elasticsearch.k8s.elastic.co/Elasticsearch]
    pods:
      - as: StatefulSet
        each: $spec.nodeSets.*
        name: es- + $each.name
        replicas: $each.count | 0
        template: $each.podTemplate
        labels:
          - elasticsearch.k8s.elastic.co/cluster-name: $name
            elasticsearch.k8s.elastic.co/statefulset-name: $name + -es- + $each.name
            common.k8s.elastic.co/type: elasticsearch
        pod:
          - containers: [{name: elasticsearch, resources: $each.resources}]
            initContainers: [{name: elastic-internal-init-filesystem, resources: {limits: {cpu: 100m, memory: 50Mi}}}]
          - unless: $each.resources | $each.podTemplate.spec.containers.elasticsearch.resources
            containers: [{name: elasticsearch, resources: {limits: {memory: 2Gi}}}]
        controller: [podManagementPolicy: Parallel]
        claims:
          - {each: $each.volumeClaimTemplates.*, name: $each.metadata.name, spec: $each.spec}
          - unless: $each.volumeClaimTemplates | $each.podTemplate.spec.volumes.elasticsearch-data
            name: elasticsearch-data
            size: 1Gi
        note: &eck-note stack monitoring adds sidecars, which are not counted

  - matches: [kibana.k8s.elastic.co/Kibana]
    pods:
      - as: Deployment
        replicas: $spec.count
        template: $spec.podTemplate
        labels: [{kibana.k8s.elastic.co/name: $name, common.k8s.elastic.co/type: kibana}]
        pod:
          - containers: [{name: kibana, resources: $spec.resources}]
          - unless: $spec.resources | $spec.podTemplate.spec.containers.kibana.resources
            containers: [{name: kibana, resources: {limits: {memory: 2Gi}}}]
        note: *eck-note

  - matches: [apm.k8s.elastic.co/ApmServer]
    pods:
      - as: Deployment
        replicas: $spec.count
        template: $spec.podTemplate
        labels: [{apm.k8s.elastic.co/name: $name, common.k8s.elastic.co/type: apm-server}]
        pod:
          - containers: [{name: apm-server, resources: $spec.resources}]
          - unless: $spec.resources | $spec.podTemplate.spec.containers.apm-server.resources
            containers: [{name: apm-server, resources: {limits: {memory: 512Mi}}}]

  # These run pods even when they have no template and no requests, at sizes that depend on their mode.
  - matches:
      - agent.k8s.elastic.co/Agent
      - beat.k8s.elastic.co/Beat
      - logstash.k8s.elastic.co/Logstash
      - enterprisesearch.k8s.elastic.co/EnterpriseSearch
      - monitoring.coreos.com/PrometheusAgent
    pods:
      - each: $spec.daemonSet | $spec.deployment | $spec.statefulSet | $spec
        guess: true
        replicas: $each.replicas | $each.count
        template: $each.podTemplate
        pod: [{unless: $each.podTemplate.spec.containers, containers: [{name: main, resources: $spec.resources}]}]

  - matches: [ray.io/RayCluster, ray.io/RayJob, ray.io/RayService]
    spec: $object.spec.rayClusterSpec | $object.spec.rayClusterConfig | $object.spec
    pods:
      - each: $spec.headGroupSpec
        name: head
        template: $each.template
        labels: [{ray.io/cluster: $name, ray.io/node-type: head, ray.io/group: headgroup}]
        pod:
          - when: $spec.enableInTreeAutoscaling
            containers: [{name: autoscaler, resources: $spec.autoscalerOptions.resources}]
          - when: $spec.enableInTreeAutoscaling
            unless: $spec.autoscalerOptions.resources
            containers: [{name: autoscaler, resources: {limits: {cpu: 500m, memory: 512Mi}}}]
      - each: $spec.workerGroupSpecs.*
        unless: $each.suspend
        name: $each.groupName
        replicas: $each.replicas | 0
        atLeast: [$each.minReplicas]
        atMost: $each.maxReplicas
        autoscaleTo: $each.maxReplicas
        times: [$each.numOfHosts]
        template: $each.template
        labels: [{ray.io/cluster: $name, ray.io/node-type: worker, ray.io/group: $each.groupName}]
      - as: Job
        when: [$object.kind = RayJob, $object.spec.submissionMode | K8sJobMode = K8sJobMode]
        name: submitter
        template: $object.spec.submitterPodTemplate
        pod:
          - unless: $object.spec.submitterPodTemplate
            containers:
              - {name: ray-job-submitter, resources: {requests: {cpu: 500m, memory: 200Mi}, limits: {cpu: 1, memory: 1Gi}}}

  - matches: [jobset.x-k8s.io/JobSet]
    pods:
      - as: Job
        each: $spec.replicatedJobs.*
        name: $each.name
        replicas: $each.replicas
        controller: [$each.template.spec]
        labels: [{jobset.sigs.k8s.io/jobset-name: $name, jobset.sigs.k8s.io/replicatedjob-name: $each.name}]
        unknownRules: >-
          $object.metadata.annotations.alpha.jobset.sigs.k8s.io/exclusive-topology |
          $each.template.metadata.annotations.alpha.jobset.sigs.k8s.io/exclusive-topology

  - matches: [leaderworkerset.x-k8s.io/LeaderWorkerSet]
    pods:
      - &leader
        each: $spec.leaderWorkerTemplate
        name: leader
        replicas: $spec.replicas
        template: $each.leaderTemplate | $each.workerTemplate
        labels: [leaderworkerset.sigs.k8s.io/name: $name]
        claims: [{each: $each.volumeClaimTemplates.*, name: $each.metadata.name, spec: $each.spec}]
        unknownRules: $object.metadata.annotations.leaderworkerset.sigs.k8s.io/exclusive-topology
      - {<<: *leader, name: worker, times: [$each.size - 1 | 0], template: $each.workerTemplate}

  - matches:
      - kubeflow.org/PyTorchJob
      - kubeflow.org/TFJob
      - kubeflow.org/MPIJob
      - kubeflow.org/XGBoostJob
      - kubeflow.org/PaddleJob
      - kubeflow.org/JAXJob
    pods:
      - each: >-
          $spec.pytorchReplicaSpecs.* | $spec.tfReplicaSpecs.* | $spec.mpiReplicaSpecs.* | $spec.xgbReplicaSpecs.* |
          $spec.paddleReplicaSpecs.* | $spec.jaxReplicaSpecs.*
        name: $key
        batch: true
        replicas: $each.replicas
        template: $each.template
        labels: [{training.kubeflow.org/job-name: $name, training.kubeflow.org/replica-type: $key}]

  - matches: [trainer.kubeflow.org/TrainJob]
    pods:
      - batch: true
        replicas: $spec.trainer.numNodes
        pod: [containers: [{name: node, resources: $spec.trainer.resourcesPerNode}]]
        guess: true
        unless: $spec.trainer.resourcesPerNode
        note: its size is in its training runtime
      - batch: true
        when: $spec.trainer.resourcesPerNode
        replicas: $spec.trainer.numNodes
        pod: [containers: [{name: node, resources: $spec.trainer.resourcesPerNode}]]
        note: its training runtime may add placement rules, initializers and a launcher

  - matches: [batch.volcano.sh/Job]
    pods:
      - each: $spec.tasks.*
        name: $each.name | task- + $key
        batch: true
        replicas: $each.replicas
        template: $each.template
        labels: [{volcano.sh/job-name: $name, volcano.sh/task-spec: $each.name}]
        pod: [priorityClassName: $each.template.spec.priorityClassName | $spec.priorityClassName]
        note: all its pods are counted, whatever minAvailable says, and its queue's limits are not

  - matches: [sparkoperator.k8s.io/SparkApplication, sparkoperator.k8s.io/ScheduledSparkApplication]
    spec: $object.spec.template | $object.spec
    pods:
      - &spark
        each: $spec.driver | $spec
        name: driver
        batch: true
        formula: spark-driver
        template: $each.template
        placement: $each
        labels: [$each.labels, {spark-role: driver, sparkoperator.k8s.io/app-name: $name}]
        pod: [{nodeSelector: $spec.nodeSelector, containers: $each.sidecars, initContainers: $each.initContainers}]
        note: its memory includes Spark's overhead, and the image's own spark-defaults.conf may change its size
      - &executors
        <<: *spark
        each: $spec.executor | $spec
        unless: $spec.dynamicAllocation.enabled | $spec.sparkConf.spark.dynamicAllocation.enabled
        name: executor
        formula: spark-executor
        replicas: $each.instances | $spec.sparkConf.spark.executor.instances | 2
        labels: [$each.labels, {spark-role: executor, sparkoperator.k8s.io/app-name: $name}]
      - <<: *executors
        unless: []
        when: $spec.dynamicAllocation.enabled | $spec.sparkConf.spark.dynamicAllocation.enabled
        replicas: $each.instances | $spec.sparkConf.spark.executor.instances
        atLeast:
          - $spec.dynamicAllocation.initialExecutors | $spec.sparkConf.spark.dynamicAllocation.initialExecutors
          - $spec.dynamicAllocation.minExecutors | $spec.sparkConf.spark.dynamicAllocation.minExecutors
        autoscaleTo: $spec.dynamicAllocation.maxExecutors | $spec.sparkConf.spark.dynamicAllocation.maxExecutors

  - matches:
      - kubevirt.io/VirtualMachine
      - kubevirt.io/VirtualMachineInstance
      - kubevirt.io/VirtualMachineInstanceReplicaSet
      - pool.kubevirt.io/VirtualMachinePool
    spec: $object.spec.virtualMachineTemplate.spec | $object.spec
    pods:
      - &machine
        each: $spec.template | $object
        unless: $spec.instancetype
        formula: virt-launcher
        replicas: $object.spec.replicas
        placement: $each.spec
        labels: [$each.metadata.labels, kubevirt.io: virt-launcher]
        pod: [volumes: $each.spec.volumes]
        note: >-
          it is counted as running, with the launcher's memory and KubeVirt's default of 10 vCPUs to a CPU; its nodes
          also need KVM, and its data volumes are not checked
      - {<<: *machine, unless: [], when: $spec.instancetype, guess: true, note: its size is in its instance type}

  # These have requests, a template or a count, and run nothing themselves.
  - matches:
      - kafka.strimzi.io/KafkaTopic
      - kyverno.io/*
      - policies.kyverno.io/*
      - constraints.gatekeeper.sh/*
      - mutations.gatekeeper.sh/*
      - autoscaling.k8s.io/*
      - karpenter.sh/*
      - kueue.x-k8s.io/*
      - scheduling.volcano.sh/*
      - quota.openshift.io/*
      - argoproj.io/AnalysisTemplate
      - argoproj.io/ClusterAnalysisTemplate
      - trainer.kubeflow.org/TrainingRuntime
      - trainer.kubeflow.org/ClusterTrainingRuntime
      - kubevirt.io/VirtualMachineInstancePreset
      - apiextensions.k8s.io/*
      - /PodTemplate
    pods: []
