"""Where each method was published, as BibTeX."""

from collections.abc import Iterable
from dataclasses import dataclass

from .._methods import method_entry
from .protocols import Protocol


@dataclass(frozen=True)
class _Work:
    key: str
    methods: str
    """The ids of those that are it, or are built on it."""
    author: str
    title: str
    venue: str
    year: int
    is_journal: bool = False

    def bibtex(self) -> str:
        kind, venue = ("article", "journal") if self.is_journal else ("inproceedings", "booktitle")
        fields = {"author": self.author, "title": f"{{{self.title}}}", venue: self.venue, "year": self.year}
        return "".join(
            [
                f"@{kind}{{{self.key},\n",
                *(f"  {name} = {{{text}}},\n" for name, text in fields.items()),
                "}\n",
            ]
        )


_CVPR = "IEEE Conference on Computer Vision and Pattern Recognition"
_ICCV = "IEEE International Conference on Computer Vision"
_MULTIMEDIA = "ACM International Conference on Multimedia"
_WORKS = (
    _Work(
        "jhuo2012robust",
        "rdalr ndar",
        "I-Hong Jhuo and Dong Liu and D. T. Lee and Shih-Fu Chang",
        "Robust Visual Domain Adaptation with Low-Rank Reconstruction",
        _CVPR,
        2012,
    ),
    _Work(
        "gong2012geodesic",
        "gfk gfk-pls gfk-pls-pls meda self-training",
        "Boqing Gong and Yuan Shi and Fei Sha and Kristen Grauman",
        "Geodesic Flow Kernel for Unsupervised Domain Adaptation",
        _CVPR,
        2012,
    ),
    _Work(
        "gopalan2011domain",
        "sgf",
        "Raghuraman Gopalan and Ruonan Li and Rama Chellappa",
        "Domain Adaptation for Object Recognition: An Unsupervised Approach",
        _ICCV,
        2011,
    ),
    _Work(
        "fernando2013unsupervised",
        "sa",
        "Basura Fernando and Amaury Habrard and Marc Sebban and Tinne Tuytelaars",
        "Unsupervised Visual Domain Adaptation Using Subspace Alignment",
        _ICCV,
        2013,
    ),
    _Work(
        "davis2007information",
        "itml metric",
        "Jason V. Davis and Brian Kulis and Prateek Jain and Suvrit Sra and Inderjit S. Dhillon",
        "Information-Theoretic Metric Learning",
        "International Conference on Machine Learning",
        2007,
    ),
    _Work(
        "saenko2010adapting",
        "metric",
        "Kate Saenko and Brian Kulis and Mario Fritz and Trevor Darrell",
        "Adapting Visual Category Models to New Domains",
        "European Conference on Computer Vision",
        2010,
    ),
    _Work(
        "sun2016return",
        "coral",
        "Baochen Sun and Jiashi Feng and Kate Saenko",
        "Return of Frustratingly Easy Domain Adaptation",
        "AAAI Conference on Artificial Intelligence",
        2016,
    ),
    _Work(
        "pan2011domain",
        "tca",
        "Sinno Jialin Pan and Ivor W. Tsang and James T. Kwok and Qiang Yang",
        "Domain Adaptation via Transfer Component Analysis",
        "IEEE Transactions on Neural Networks",
        2011,
        is_journal=True,
    ),
    _Work(
        "long2013transfer",
        "jda",
        "Mingsheng Long and Jianmin Wang and Guiguang Ding and Jiaguang Sun and Philip S. Yu",
        "Transfer Feature Learning with Joint Distribution Adaptation",
        _ICCV,
        2013,
    ),
    _Work(
        "wang2018visual",
        "meda",
        "Jindong Wang and Wenjie Feng and Yiqiang Chen and Han Yu and Meiyu Huang and Philip S. Yu",
        "Visual Domain Adaptation with Manifold Embedded Distribution Alignment",
        _MULTIMEDIA,
        2018,
    ),
    _Work(
        "cuturi2013sinkhorn",
        "sinkhorn",
        "Marco Cuturi",
        "Sinkhorn Distances: Lightspeed Computation of Optimal Transport",
        "Advances in Neural Information Processing Systems",
        2013,
    ),
    _Work(
        "courty2017optimal",
        "sinkhorn",
        r"Nicolas Courty and R{\'e}mi Flamary and Devis Tuia and Alain Rakotomamonjy",
        "Optimal Transport for Domain Adaptation",
        "IEEE Transactions on Pattern Analysis and Machine Intelligence",
        2017,
        is_journal=True,
    ),
    _Work(
        "flamary2019concentration",
        "linear-ot",
        r"R{\'e}mi Flamary and Karim Lounici and Andr{\'e} Ferrari",
        "Concentration Bounds for Linear Monge Mapping Estimation and Optimal Transport Domain Adaptation",
        "arXiv:1905.10155",
        2019,
        is_journal=True,
    ),
    _Work(
        "yamada2013relative",
        "importance",
        "Makoto Yamada and Taiji Suzuki and Takafumi Kanamori and Hirotaka Hachiya and Masashi Sugiyama",
        "Relative Density-Ratio Estimation for Robust Distribution Comparison",
        "Neural Computation",
        2013,
        is_journal=True,
    ),
    _Work(
        "saerens2002adjusting",
        "shares",
        "Marco Saerens and Patrice Latinne and Christine Decaestecker",
        "Adjusting the Outputs of a Classifier to New a Priori Probabilities: A Simple Procedure",
        "Neural Computation",
        2002,
        is_journal=True,
    ),
    _Work(
        "yang2007cross",
        "asvm",
        "Jun Yang and Rong Yan and Alexander G. Hauptmann",
        "Cross-Domain Video Concept Detection Using Adaptive SVMs",
        _MULTIMEDIA,
        2007,
    ),
    _Work(
        "wang1991multivariate",
        "ds pds",
        "Yongdong Wang and David J. Veltkamp and Bruce R. Kowalski",
        "Multivariate Instrument Standardization",
        "Analytical Chemistry",
        1991,
        is_journal=True,
    ),
)


def references(protocol: Protocol) -> str:
    """Of its methods, each work once, under a comment that names those which it is for."""
    used = dict.fromkeys(contender.settings.method for contender in protocol.contenders())
    entries = []
    for work in _WORKS:
        if served := [method for method in work.methods.split() if method in used]:
            entries.append(f"% {_titles(served)}\n{work.bibtex()}")
    if uncited := [method for method in used if not any(method in work.methods.split() for work in _WORKS)]:
        entries.append(f"% No reference: {_titles(uncited)}\n")
    return "\n".join(entries)


def _titles(methods: Iterable[str]) -> str:
    return "; ".join(method_entry(method).title for method in methods)
