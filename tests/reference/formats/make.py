"""Write one simulated matrix as AnnData does. Needs anndata, which eigenvote itself does without."""

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

values = np.array([[0, 2.5, 7, 0], [4, 0, 8, 1], [5, 6, 0, 3]], dtype="float32")
samples = pd.DataFrame(
    {"label": pd.Categorical(["case", None, "control"]), "age": pd.array([61, 70, None], "Int64")},
    ["S1", "S2", "S3"],
)
genes = pd.DataFrame({"gene_name": ["TP53", "ESR1", "KRT5", "AR"]}, [f"ENSG0{n}" for n in range(4)])
anndata.settings.allow_write_nullable_strings = True
anndata.AnnData(values, samples, genes, layers={"doubled": sparse.csc_matrix(2 * values)}).write_h5ad(
    "dense.h5ad"
)
anndata.AnnData(sparse.csr_matrix(values), samples, genes).write_h5ad("sparse.h5ad", compression="gzip")
