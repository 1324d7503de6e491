from .models import (
    AngularKernel as AngularKernel,
    Kernel as Kernel,
    Linear as Linear,
    Model as Model,
    rbf_kernel as rbf_kernel,
    unit_rows as unit_rows,
)
from .training import (
    CLASSIFIERS as CLASSIFIERS,
    Classifier as Classifier,
    check_kernel_size as check_kernel_size,
    rbf_gamma as rbf_gamma,
)
from .transduction import KernelView as KernelView, self_train as self_train
