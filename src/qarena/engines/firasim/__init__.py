"""The VSS league: a team that stands alone, and matches over the protocol of FIRASim and VSSReferee."""
