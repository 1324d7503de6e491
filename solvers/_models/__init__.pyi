from .calibration import (
    COVERAGE as COVERAGE,
    FEWEST_FOR_INTERVALS as FEWEST_FOR_INTERVALS,
    calibrated as calibrated,
    conformal_half_width as conformal_half_width,
)
from .classifiers import (
    CLASSIFIERS as CLASSIFIERS,
    Classifier as Classifier,
    check_kernel_size as check_kernel_size,
    rbf_gamma as rbf_gamma,
)
from .combined import (
    Corrected as Corrected,
    Mapped as Mapped,
    Mixture as Mixture,
    Tilted as Tilted,
    normalised as normalised,
    probabilities_over as probabilities_over,
)
from .decision_rules import (
    AIMS as AIMS,
    check_threshold as check_threshold,
    rarer_class as rarer_class,
    with_equal_classes as with_equal_classes,
    with_threshold as with_threshold,
)
from .held_rows import rows_held as rows_held, without_idle_rows as without_idle_rows
from .label_correction import corrected_by_labels as corrected_by_labels
from .learner import Learner as Learner, LearnerEntry as LearnerEntry
from .models import (
    AngularKernel as AngularKernel,
    Kernel as Kernel,
    Linear as Linear,
    Model as Model,
    rbf_kernel as rbf_kernel,
    unit_rows as unit_rows,
)
from .neighbourhood import Neighbourhood as Neighbourhood
from .number_models import (
    ONE_COLUMN as ONE_COLUMN,
    Blend as Blend,
    predicted_values as predicted_values,
)
from .outputs import BesideOutputs as BesideOutputs, Outputs as Outputs, beside_outputs as beside_outputs
from .priors import (
    Recalibrated as Recalibrated,
    factors_for as factors_for,
    recalibrated as recalibrated,
    with_estimated_shares as with_estimated_shares,
    with_rare_classes_held as with_rare_classes_held,
    with_shares as with_shares,
)
from .regressors import (
    REGRESSORS as REGRESSORS,
    Regressor as Regressor,
    features_tried as features_tried,
    scale_for_trees as scale_for_trees,
)
from .training_set import TrainingSet as TrainingSet
from .transduction import (
    Clusters as Clusters,
    ClusterView as ClusterView,
    KernelView as KernelView,
    has_clusters as has_clusters,
    in_working_precision as in_working_precision,
    neighbour_graph as neighbour_graph,
    self_train as self_train,
)
