from .agreement import (
    Correction as Correction,
    are_train_and_test as are_train_and_test,
    corrections as corrections,
    is_read_as_before as is_read_as_before,
    label_place as label_place,
    lack_note as lack_note,
    other_columns as other_columns,
)
from .blocks import row_blocks as row_blocks
from .charts import (
    Chart as Chart,
    Curves as Curves,
    Guide as Guide,
    Heatmap as Heatmap,
    Key as Key,
    Landmark as Landmark,
    Scatter as Scatter,
    Series as Series,
    Shape as Shape,
    Span as Span,
)
from .domain import (
    Domain as Domain,
    as_domain as as_domain,
    as_sources as as_sources,
    check_widths as check_widths,
    floats as floats,
    in_order_of as in_order_of,
    labelled as labelled,
    recorded_column as recorded_column,
    row_ids as row_ids,
    row_numbers as row_numbers,
    take_columns as take_columns,
    take_rows as take_rows,
    with_labels as with_labels,
)
from .downloading import DownloadFailed as DownloadFailed, download as download
from .errors import (
    Cancelled as Cancelled,
    Enough as Enough,
    Fixable as Fixable,
    Remedy as Remedy,
    ShiftlensError as ShiftlensError,
    ShiftlensWarning as ShiftlensWarning,
    describe as describe,
)
from .files import (
    CACHE_LIMITS as CACHE_LIMITS,
    check_animation_name as check_animation_name,
    check_figure_name as check_figure_name,
    check_report_name as check_report_name,
    file_stamp as file_stamp,
    folder_bytes as folder_bytes,
    refuse_overwriting as refuse_overwriting,
    replacing as replacing,
    sha256_of as sha256_of,
    spreadsheet_text as spreadsheet_text,
    trim_cache as trim_cache,
    user_folder as user_folder,
)
from .header import Header as Header, Sureness as Sureness
from .identity import (
    FINGERPRINT as FINGERPRINT,
    UNFOUND as UNFOUND,
    RowIndex as RowIndex,
    RowKey as RowKey,
    cell_hashes as cell_hashes,
    counts_rows as counts_rows,
    find_rows as find_rows,
    fingerprints_of as fingerprints_of,
    row_keys as row_keys,
)
from .indicators import (
    MOST_CATEGORIES as MOST_CATEGORIES,
    Indicator as Indicator,
    indicator_values as indicator_values,
    indicators_for as indicators_for,
)
from .labels import (
    UNLABELLED as UNLABELLED,
    Classes as Classes,
    class_key as class_key,
    is_labelled as is_labelled,
    is_spelled as is_spelled,
    one_hot as one_hot,
    plain_key as plain_key,
)
from .marks import suspected_marks as suspected_marks, suspected_sentinels as suspected_sentinels
from .media import Encoding as Encoding, Media as Media, MediaKind as MediaKind
from .names import counted as counted, folded as folded, listed as listed, text_of as text_of, words as words
from .pictures import (
    PICTURE_SUFFIXES as PICTURE_SUFFIXES,
    BadPicture as BadPicture,
    open_picture as open_picture,
)
from .pixels import (
    PixelGrid as PixelGrid,
    enlarged as enlarged,
    pixel_grid as pixel_grid,
    shown_media as shown_media,
)
from .progress import (
    Hurry as Hurry,
    Progress as Progress,
    Update as Update,
    quietly as quietly,
    silent as silent,
    together as together,
)
from .provenance import Provenance as Provenance, Times as Times
from .quantities import (
    TaskInDoubt as TaskInDoubt,
    as_numbers as as_numbers,
    label_values as label_values,
    number_text as number_text,
    quantity_name as quantity_name,
    task_doubt as task_doubt,
)
from .shell import (
    install_command as install_command,
    shell_command as shell_command,
    shell_comment as shell_comment,
)
from .spelling import respell as respell, spellings as spellings
from .storage import (
    NotStorable as NotStorable,
    check_sizes as check_sizes,
    packed as packed,
    storable as storable,
    unpacked as unpacked,
)
from .tables import (
    TABLE_KINDS as TABLE_KINDS,
    check_table_name as check_table_name,
    write_table as write_table,
)
