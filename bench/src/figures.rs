//! The samples of each figure, and their medians.

use std::fmt;

use serde::Serialize;

#[derive(Default, Serialize)]
pub(crate) struct Figures(Vec<Figure>);

#[derive(Serialize)]
struct Figure {
    name: String,
    unit: &'static str,
    median: f64,
    samples: Vec<f64>,
}

impl Figures {
    pub(crate) fn add(&mut self, name: &str, unit: &'static str, sample: f64) {
        eprintln!("{name}: {sample:.1} {unit}");
        let index = self.0.iter().position(|figure| figure.name == name).unwrap_or_else(|| {
            self.0.push(Figure {
                name: name.to_owned(),
                unit,
                median: sample,
                samples: Vec::new(),
            });
            self.0.len() - 1
        });
        let figure = &mut self.0[index];
        figure.samples.push(sample);
        figure.median = quantile(figure.samples.clone(), 0.5);
    }

    pub(crate) fn median(&self, name: &str) -> Option<f64> {
        self.0.iter().find(|figure| figure.name == name).map(|figure| figure.median)
    }
}

/// Interpolates between the two nearest samples. There must be at least one sample.
pub(crate) fn quantile(mut samples: Vec<f64>, share: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    let position = (samples.len() - 1) as f64 * share;
    let (below, above) = (samples[position.floor() as usize], samples[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Figure { name, unit, median, samples } in &self.0 {
            let digits = usize::from(*median < 100.0);
            let samples: Vec<_> =
                samples.iter().map(|sample| format!("{sample:.digits$}")).collect();
            writeln!(f, "{name:<36} {median:>9.digits$} {unit:<12} {}", samples.join(" "))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_median_ignores_the_order_and_one_outlier() {
        assert_eq!(super::quantile(vec![900.0, 1.0, 2.0], 0.5), 2.0);
        assert_eq!(super::quantile(vec![4.0, 1.0], 0.5), 2.5);
    }
}
