//! The slurm target.
