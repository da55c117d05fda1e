"""From a figure's specification and a width to its layout, which the back ends only draw."""
